package io.sluice.client;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.client.ScriptedServer.Request;
import io.sluice.model.BrokerRoute;
import io.sluice.model.ErrorCode;
import io.sluice.model.Limits;
import io.sluice.model.Message;
import io.sluice.model.Permission;
import io.sluice.model.Queues;
import io.sluice.model.Receipt;
import io.sluice.model.SendFailure;
import io.sluice.wire.call.Call;
import io.sluice.wire.call.Produce;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** How a producer chooses queues, forms batches and bounds its memory. */
class ProducerQueuesTest extends ScriptedTest {
    private final ModelBroker broker = new ModelBroker(Limits.MAX_BODY_BYTES);

    @BeforeEach
    void storeEverything() {
        server.on(Call.PRODUCE, broker::serve);
    }

    @Test
    void oneAtATimeSendsGoRoundTheOnlineQueues() {
        server.publish(ORDERS, ORDERS_ID, server.asBroker("a", 2), offline("b", 2), server.asBroker("c", 1));
        SluiceProducer producer = client().producer();

        List<Receipt> receipts = IntStream.range(0, 6)
                .mapToObj(i -> producer.sendAndAwait(order("x")))
                .toList();

        assertThat(receipts)
                .map(receipt -> receipt.broker() + receipt.queue())
                .containsExactlyInAnyOrder("a0", "a0", "a1", "a1", "c0", "c0");
        assertThat(receipts).map(Receipt::messageId).doesNotHaveDuplicates().allMatch(id -> id.matches("[0-9A-F]{32}"));
    }

    @Test
    void aKeyWaitsForItsQueueWhileThatIsOffline() {
        server.publish(ORDERS, ORDERS_ID, server.asBroker("a", 2), offline("b", 2));
        SluiceProducer producer = client().producer();

        // The hash of "hello" is 613153351, which is 3 modulo 4.
        CompletableFuture<Receipt> keyed = start(producer, order("x").key("hello"));
        producer.sendAndAwait(order("y"));
        assertThat(keyed).isNotDone();
        server.publish(ORDERS, ORDERS_ID, server.asBroker("a", 2), server.asBroker("b", 2));

        assertThat(keyed.join()).extracting(Receipt::broker, Receipt::queue).containsExactly("b", 1);
    }

    @Test
    void messagesWithoutAKeyAvoidABrokerThatCannotBeReached() {
        ScriptedServer dead = new ScriptedServer(vertx);
        server.publish(ORDERS, ORDERS_ID, server.asBroker("a", 1), dead.asBroker("b", 1));
        dead.close();
        SluiceProducer producer = client().producer();

        assertThat(IntStream.range(0, 4).mapToObj(i -> producer.sendAndAwait(order("x"))))
                .allMatch(receipt -> receipt.broker().equals("a"));
    }

    @Test
    void aQueueOutOfRangeFailsUnlessAFreshRouteHasIt() {
        SluiceProducer producer = client().producer();
        SendFailure failure = failureOf(start(producer, order("x").queue(2)));
        assertThat(failure.code()).isEqualTo(ErrorCode.NO_SUCH_QUEUE);
        assertThat(failure).hasMessageContaining("Not stored").hasMessageContaining("0 to 0");

        server.publish(ORDERS, ORDERS_ID, server.asBroker("a", 3));

        assertThat(producer.sendAndAwait(order("x").queue(2)).queue()).isEqualTo(2);
    }

    @Test
    void aReadOnlyTopicRefusesSends() {
        server.publish(
                ORDERS,
                ORDERS_ID,
                new BrokerRoute("cluster", "a", server.address(), new Queues(1, 1, Permission.READ)));

        assertThat(failureOf(start(client().producer(), order("x"))).code()).isEqualTo(ErrorCode.NOT_WRITABLE);
    }

    @Test
    void batchesFormOnlyWhileRequestsAreInFlight() throws Exception {
        server.withhold(Call.PRODUCE);
        SluiceClient client = client();
        List<Request> inFlight = new ArrayList<>();
        for (int i = 0; i < 4; i++) {
            start(client.producer(), order("alone"));
            inFlight.add(server.next(Call.PRODUCE));
        }
        IntStream.range(0, 100).forEach(i -> start(client.producer(), order("together")));
        client.route(ORDERS).await().atMost(PATIENCE); // the client has now seen the sends

        broker.serve(inFlight.get(0));

        assertThat(server.next(Call.PRODUCE).read(Produce::read).items())
                .singleElement()
                .satisfies(item -> assertThat(item.batch().count()).isEqualTo(100));
    }

    @Test
    void theLargestMessagesTravelAloneAndALargerOneIsRefused() {
        SluiceProducer producer = client().producer();
        Message largest = Message.to(ORDERS).body(new byte[15 << 20]);
        List<CompletableFuture<Receipt>> sends =
                List.of(start(producer, order("x")), start(producer, largest), start(producer, largest));

        assertThat(sends).map(send -> send.join().offset()).containsExactly(0L, 1L, 2L);
        assertThat(failureOf(start(producer, largest.body(new byte[(15 << 20) + 1])))
                        .code())
                .isEqualTo(ErrorCode.MESSAGE_TOO_LARGE);
    }

    @Test
    void sendsWaitInOrderForBufferSpaceAndOnlySoManyMayWait() throws Exception {
        server.withhold(Call.PRODUCE);
        SluiceProducer producer =
                client().producer(ProducerOptions.defaults().bufferBytes(1024).waitingBytes(2048));
        List<String> texts = List.of("a".repeat(800), "b".repeat(800), "c".repeat(800));
        List<CompletableFuture<Receipt>> sends =
                texts.stream().map(text -> start(producer, order(text))).toList();

        SendFailure refused = failureOf(start(producer, order("d".repeat(800))));
        for (String text : texts) {
            Request request = server.next(Call.PRODUCE);
            assertThat(texts(request.read(Produce::read).items().get(0).batch()))
                    .containsExactly(text);
            broker.serve(request);
        }

        assertThat(refused.code()).isEqualTo(ErrorCode.LIMIT_REACHED);
        assertThat(refused.outcome()).isEqualTo(SendFailure.Outcome.NOT_STORED);
        assertThat(sends).map(send -> send.join().offset()).containsExactly(0L, 1L, 2L);
    }

    @Test
    void aSendForAnOfflineQueueFailsAtItsDeadlineAndNamesTheBroker() {
        server.publish(ORDERS, ORDERS_ID, offline("b", 1));
        SluiceClient client = client();
        client.route(ORDERS).await().atMost(PATIENCE);
        SluiceProducer producer = client.producer(ProducerOptions.defaults().sendTimeout(Duration.ofMillis(300)));

        assertThat(failureOf(start(producer, order("x"))))
                .hasMessage("Not stored: The send did not finish within 300 ms. The queue is on b, which is offline.");
    }

    @Test
    void aQueueHasSixteenBatchesUnanswered() throws Exception {
        server.withhold(Call.PRODUCE);
        SluiceClient client = client();
        SluiceProducer producer = client.producer(ProducerOptions.defaults().batchBytes(1024));
        List<Request> inFlight = new ArrayList<>();
        for (int i = 0; i < 4; i++) {
            start(producer, order("alone"));
            inFlight.add(server.next(Call.PRODUCE));
        }
        IntStream.range(0, 20).forEach(i -> start(producer, order("x".repeat(1000))));
        client.route(ORDERS).await().atMost(PATIENCE); // the client has now seen the sends

        broker.serve(inFlight.get(0));

        assertThat(server.next(Call.PRODUCE).read(Produce::read).items()).hasSize(16 - 3);
    }
}
