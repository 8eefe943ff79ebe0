package io.sluice.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.sluice.model.Compression;
import io.sluice.model.ErrorCode;
import io.sluice.model.Message;
import io.sluice.model.Receipt;
import io.sluice.model.SendFailure;
import io.sluice.model.StartAt;
import io.sluice.testing.Batches;
import io.sluice.testing.Http;
import io.sluice.testing.RawClient;
import io.sluice.testing.TestNode;
import io.sluice.wire.batch.Sequence;
import io.sluice.wire.call.Call;
import io.sluice.wire.call.Produce;
import io.sluice.wire.call.Produced;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.helpers.test.AssertSubscriber;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The client against a real node. */
@Timeout(120)
class ClientOnNodeTest {
    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final String ORDERS = "orders";
    private static final int KEYS = 20;

    private final List<SluiceClient> clients = new ArrayList<>();

    @TempDir
    private Path directory;

    private TestNode node;
    private SluiceClient client;

    @BeforeEach
    void start() {
        node = TestNode.start(directory);
        client = newClient();
    }

    @AfterEach
    void stop() {
        clients.forEach(SluiceClient::close);
        node.close();
    }

    @Test
    void aFirstSendCreatesItsTopicAndArrivesWhole() {
        client.producer().sendAndAwait(Message.to(ORDERS).key("o-17").tag("placed"));
        Receipt receipt = client.producer()
                .sendAndAwait(Message.to(ORDERS)
                        .key("o-17")
                        .tag("paid")
                        .property("région", "东")
                        .body("12 €"));

        Delivery delivery = client.consumer("billing")
                .subscribe(ORDERS, "paid || refunded")
                .deliveries()
                .call(Delivery::ack)
                .toUni()
                .await()
                .atMost(PATIENCE);

        assertThat(receipt).isEqualTo(new Receipt(delivery.id(), ORDERS, delivery.broker(), 7, 1));
        assertThat(delivery)
                .returns("o-17", Delivery::key)
                .returns(Map.of("région", "东"), Delivery::properties)
                .returns("12 €", Delivery::bodyText)
                .returns(7, Delivery::queue)
                .returns(1L, Delivery::offset);
    }

    @Test
    void acrossRestartsEveryMessageIsStoredAndDeliveredOnceAndInOrder() {
        Queue<Delivery> received = new ConcurrentLinkedQueue<>();
        consume(client, received);
        int sent = 0;
        for (int restart = 0; restart < 3; restart++) {
            CompletableFuture<List<Receipt>> sends = send(client.producer(), sent, 20_000);
            int begun = sent + 1_000;
            await().pollInterval(Duration.ofMillis(1)).atMost(PATIENCE).until(() -> received.size() >= begun);
            node.restart();
            sent += sends.join().size();
        }

        awaitCount(60_000, received);
        assertOnceAndInOrder(received, 60_000);
        Queue<Delivery> stored = new ConcurrentLinkedQueue<>();
        client.consumer("audit")
                .subscribe(ORDERS)
                .deliveries()
                .call(Delivery::ack)
                .subscribe()
                .with(stored::add);
        awaitCount(60_000, stored);
        assertOnceAndInOrder(stored, 60_000);
    }

    @Test
    void membersShareQueuesAndHandThemOverWithoutDuplicates() {
        client.createTopic(ORDERS, 8).await().atMost(PATIENCE);
        Queue<Delivery> all = new ConcurrentLinkedQueue<>();
        Queue<Delivery> toSecond = new ConcurrentLinkedQueue<>();
        consume(client, all);
        int sent = send(client.producer(), 0, 2_000).join().size();

        SluiceClient second = newClient();
        second.consumer("billing")
                .subscribe(ORDERS)
                .deliveries()
                .invoke(all::add)
                .call(Delivery::ack)
                .subscribe()
                .with(toSecond::add);
        while (toSecond.size() < 1_000) {
            sent += send(client.producer(), sent, 500).join().size();
        }
        CompletableFuture<List<Receipt>> duringTheLeave = send(client.producer(), sent, 10_000);
        second.close();
        sent += duringTheLeave.join().size();

        awaitCount(sent, all);
        assertOnceAndInOrder(all, sent);
        assertThat(toSecond.stream().map(Delivery::queue).distinct()).hasSizeBetween(1, 7);
    }

    @Test
    void aGroupGoesOnFromItsLowestUnacknowledgedMessageAfterARestart() {
        client.createTopic(ORDERS, 1).await().atMost(PATIENCE);
        send(client.producer(), 0, 5).join();
        TopicSubscription orders = client.consumer("billing").subscribe(ORDERS);
        try (BlockingReceiver receiver = orders.openReceiver()) {
            for (int i = 0; i < 5; i++) {
                Delivery delivery = receiver.receive(PATIENCE).orElseThrow();
                if (i != 3) {
                    delivery.ack().await().indefinitely();
                }
            }
        }

        node.restart();

        try (BlockingReceiver receiver = orders.openReceiver()) {
            assertThat(receiver.receive(PATIENCE).map(Delivery::bodyText)).contains("3");
        }
    }

    @ParameterizedTest
    @EnumSource(Compression.class)
    void compressedBodiesArriveAsTheyWereSent(Compression compression) {
        SluiceProducer producer = client.producer(ProducerOptions.defaults().compression(compression));
        List<String> texts =
                IntStream.range(0, 200).mapToObj(i -> (i + " ").repeat(10 * i)).toList();
        texts.forEach(
                text -> producer.send(Message.to(ORDERS).queue(0).body(text)).subscribeAsCompletionStage());

        Multi<Delivery> deliveries =
                client.consumer("billing").subscribe(ORDERS).deliveries().call(Delivery::ack);

        assertThat(deliveries
                        .select()
                        .first(texts.size())
                        .map(Delivery::bodyText)
                        .collect()
                        .asList()
                        .await()
                        .atMost(PATIENCE))
                .isEqualTo(texts);
    }

    @Test
    void aSlowSubscriberGetsOnlyWhatItAsksForAndHoldsUpNobodyElse() {
        send(client.producer(), 0, 10_000).join();
        AssertSubscriber<Delivery> slow = client.consumer(
                        "slow", ConsumerOptions.defaults().creditBytes(1024))
                .subscribe(ORDERS)
                .deliveries()
                .call(Delivery::ack)
                .subscribe()
                .withSubscriber(AssertSubscriber.create(3));
        awaitCount(3, slow.getItems());
        Queue<Delivery> fast = new ConcurrentLinkedQueue<>();
        consume(client, fast);

        awaitCount(10_000, fast);
        assertThat(slow.getItems()).hasSize(3);

        slow.request(Long.MAX_VALUE);
        awaitCount(10_000, slow.getItems());
        assertOnceAndInOrder(slow.getItems(), 10_000);
    }

    @Test
    void aSubscriberWaitsForItsTopicAndMissesNothingOfIt() {
        SluiceConsumer latest =
                client.consumer("billing", ConsumerOptions.defaults().startAt(StartAt.LATEST));
        try (BlockingReceiver receiver = latest.subscribe(ORDERS).openReceiver()) {
            assertThatThrownBy(() -> client.route(ORDERS).await().atMost(PATIENCE))
                    .hasMessageContaining(ORDERS);

            newClient().producer().sendAndAwait(Message.to(ORDERS).body("first"));

            assertThat(receiver.receive(PATIENCE).map(Delivery::bodyText)).contains("first");
        }
    }

    @Test
    void producersAndSubscribersFollowATopicThatIsDeletedAndMadeAgain() throws IOException {
        Message message = Message.to(ORDERS).queue(0);
        try (BlockingReceiver receiver =
                client.consumer("billing").subscribe(ORDERS).openReceiver()) {
            client.producer().sendAndAwait(message.body("old"));
            receiver.receive(PATIENCE).orElseThrow().ack().await().indefinitely();

            deleteOrders();
            Receipt receipt = client.producer().sendAndAwait(message.body("new"));

            assertThat(receipt.offset()).isZero();
            assertThat(receiver.receive(PATIENCE).map(Delivery::bodyText)).contains("new");
        }
    }

    @Test
    void refusalsNameTheirSetting() {
        node.restart("autoCreateTopicEnable=false", "maxMessageSize=1024");
        SluiceProducer producer = client.producer();
        assertThatThrownBy(() -> producer.sendAndAwait(Message.to(ORDERS)))
                .isInstanceOfSatisfying(
                        SendFailure.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.CREATION_DISABLED))
                .hasMessageContaining("autoCreateTopicEnable");
        client.createTopic(ORDERS, 1).await().atMost(PATIENCE);

        CompletableFuture<List<Receipt>> before = send(producer, 0, 50);
        CompletableFuture<Receipt> tooLarge =
                producer.send(Message.to(ORDERS).body(new byte[1025])).subscribeAsCompletionStage();
        Receipt after = producer.sendAndAwait(Message.to(ORDERS));

        assertThatThrownBy(tooLarge::join).hasMessageContaining("Not stored").hasMessageContaining("maxMessageSize");
        assertThat(before.join()).hasSize(50);
        assertThat(after.offset()).isEqualTo(50);
    }

    private void deleteOrders() {
        Http.to(node)
                .call("DELETE", "/api/v1/topics/" + ORDERS + "?force=true", "")
                .expect(204);
    }

    private SluiceClient newClient() {
        SluiceClient created = SluiceClient.create(node.namesrvAddress());
        clients.add(created);
        return created;
    }

    private static void consume(SluiceClient member, Collection<Delivery> into) {
        member.consumer("billing")
                .subscribe(ORDERS)
                .deliveries()
                .invoke(into::add)
                .call(Delivery::ack)
                .subscribe()
                .with(delivery -> {});
    }

    /** Sends numbers, under a few keys, a thousand at a time. */
    private static CompletableFuture<List<Receipt>> send(SluiceProducer producer, int first, int count) {
        return Multi.createFrom()
                .range(first, first + count)
                .map(i -> Message.to(ORDERS).key("k" + i % KEYS).body(Integer.toString(i)))
                .onItem()
                .transformToUni(producer::send)
                .merge(1_000)
                .collect()
                .asList()
                .subscribeAsCompletionStage();
    }

    private static void awaitCount(int count, Collection<Delivery> received) {
        await().atMost(PATIENCE).until(() -> received.size() >= count);
    }

    private static void assertOnceAndInOrder(Collection<Delivery> received, int count) {
        Map<Integer, List<Integer>> actual = received.stream()
                .map(delivery -> Integer.parseInt(delivery.bodyText()))
                .collect(Collectors.groupingBy(i -> i % KEYS));
        assertThat(actual).isEqualTo(IntStream.range(0, count).boxed().collect(Collectors.groupingBy(i -> i % KEYS)));
    }

    @Test
    void aDelayTravelsAsALengthOfTimeAndARepeatedBatchGetsTheSameDueTime() throws IOException {
        long topicId = client.createTopic("orders", 1).await().indefinitely().id();
        Message message = Message.to("orders").delay(Duration.ofMinutes(4));
        Produce produce = new Produce(List.of(new Produce.Item(
                topicId, 0, new Sequence(7, 0, 0, false), Produce.Item.dueMsOf(message), Batches.of("a"))));
        long beforeMs = System.currentTimeMillis();

        long dueMs = -firstOffset(produce);
        node.restart();

        assertThat(Produce.Item.dueMsOf(message)).isEqualTo(-240_000);
        assertThat(dueMs - 240_000).isBetween(beforeMs, System.currentTimeMillis());
        assertThat(-firstOffset(produce)).isEqualTo(dueMs);
    }

    private long firstOffset(Produce produce) throws IOException {
        try (RawClient raw = new RawClient(node.brokerPort())) {
            return Call.read(raw.call(Call.PRODUCE, produce), Produced::read)
                    .results()
                    .get(0)
                    .firstOffset();
        }
    }
}
