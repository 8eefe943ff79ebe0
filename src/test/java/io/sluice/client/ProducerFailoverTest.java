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
import io.sluice.wire.call.Produced;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A producer whose topic is on a healthy broker, "a", and on one that gets into trouble, "b". */
class ProducerFailoverTest extends ScriptedTest {
    private final ScriptedServer b = new ScriptedServer(vertx);
    private final ModelBroker onA = new ModelBroker(1024);
    private final ModelBroker onB = new ModelBroker(1024);
    private SluiceClient client;
    private SluiceProducer producer;

    @BeforeEach
    void spreadTheTopic() {
        server.on(Call.PRODUCE, onA::serve);
        server.publish(ORDERS, ORDERS_ID, server.asBroker("a", 1), b.asBroker("b", 1));
        // No request times out within a test's patience, so that cannot be what rescues a send.
        client = client(options -> options.requestTimeout(Duration.ofMinutes(1)));
        producer = client.producer();
    }

    @ParameterizedTest
    @EnumSource(names = {"DISK_FULL", "UNAVAILABLE", "NOT_WRITABLE", "NO_SUCH_TOPIC"})
    void whatABrokerRefusesGoesElsewhereUntilItRecovers(ErrorCode code) {
        b.on(Call.PRODUCE, request -> refuse(request, code));
        List<String> texts = numbers(20);

        texts.forEach(text -> assertThat(start(producer, order(text))).succeedsWithin(PATIENCE));

        assertThat(onA.queue(0)).isEqualTo(texts);
        b.on(Call.PRODUCE, onB::serve);
        until(() -> producer.sendAndAwait(order("later")).broker().equals("b"));
    }

    @Test
    void aBrokerThatRefusesIsLeftAloneWhileItsKeyedMessagesWait() throws Exception {
        List<String> offered = new CopyOnWriteArrayList<>();
        b.on(Call.PRODUCE, request -> {
            offered.addAll(textsIn(request));
            refuse(request, ErrorCode.DISK_FULL);
        });
        CompletableFuture<Receipt> pinned = start(producer, order("pinned").queue(1));
        until(() -> offered.size() > 1);

        numbers(10).forEach(text -> producer.sendAndAwait(order(text)));

        assertThat(offered).containsOnly("pinned");
        b.on(Call.PRODUCE, onB::serve);
        assertThat(pinned.join().broker()).isEqualTo("b");
    }

    @Test
    void aFrozenBrokerKeepsOnlyWhatWasWrittenToItAndGetsMoreWhenItThaws() {
        b.on(Call.PRODUCE, onB::serve);
        producer.sendAndAwait(order("warm").queue(1));
        b.freeze();

        List<CompletableFuture<Receipt>> sends = new ArrayList<>();
        for (String text : numbers(40)) {
            sends.add(start(producer, order(text)));
            producer.sendAndAwait(order("pace").queue(0)); // so that each is a request of its own
        }

        until(() -> sends.stream().filter(send -> !send.isDone()).count() <= 4);
        numbers(10).forEach(text -> assertThat(start(producer, order("new"))).succeedsWithin(PATIENCE));
        b.thaw();
        sends.forEach(CompletableFuture::join);
        assertThat(Stream.concat(onA.queue(0).stream(), onB.queue(0).stream()).filter(text -> text.matches("\\d+")))
                .containsExactlyInAnyOrderElementsOf(numbers(40));
        until(() -> producer.sendAndAwait(order("later")).broker().equals("b"));
    }

    @Test
    void aBatchInDoubtWaitsForItsOwnBrokerAndThoseRefusedBehindItDoNot() throws Exception {
        Request first = nextFreeOnB();
        Request second = nextFreeOnB();
        onB.store(first.read(Produce::read).items().get(0));
        b.on(Call.PRODUCE, request -> refuse(request, ErrorCode.STORE_FAILED));

        first.answer(new Produced(
                List.of(Produced.Result.failed(SendFailure.unknown(ErrorCode.STORE_FAILED, "The sync failed.")))));
        refuse(second, ErrorCode.STORE_FAILED);

        until(() -> onA.queue(0).containsAll(textsIn(second)));
        b.on(Call.PRODUCE, onB::serve);
        producer.sendAndAwait(order("last").queue(1));
        assertThat(onB.queue(0)).containsExactly(textsIn(first).get(0), "last");
        assertThat(onA.queue(0)).doesNotContainAnyElementsOf(textsIn(first));
    }

    @Test
    void anUnansweredBatchBehindARefusedOneCannotBeStoredAndGoesElsewhere() throws Exception {
        Request refused = nextFreeOnB();
        Request unread = nextFreeOnB();

        refuse(refused, ErrorCode.UNAVAILABLE);
        refused.disconnect();

        until(() -> onA.queue(0).containsAll(textsIn(refused)) && onA.queue(0).containsAll(textsIn(unread)));
    }

    @Test
    void aBrokerThatLeavesTheRouteKeepsItsConnectionButGetsNoFreeMessages() throws Exception {
        CompletableFuture<Receipt> inFlight = start(producer, order("1").queue(1));
        Request unanswered = b.next(Call.PRODUCE);

        reroute(client, server.asBroker("a", 2), offline("b", 1));
        b.on(Call.PRODUCE, onB::serve);
        onB.serve(unanswered);

        assertThat(inFlight).succeedsWithin(PATIENCE);
        assertThat(start(producer, order("2").queue(2))).succeedsWithin(PATIENCE);
        numbers(6).forEach(text -> producer.sendAndAwait(order(text)));
        assertThat(onB.queue(0)).containsExactly("1", "2");
    }

    @Test
    void theAddressOfAnOfflineBrokerIsNotTriedAgain() throws Exception {
        SluiceProducer hasty = client.producer(ProducerOptions.defaults().sendTimeout(Duration.ofSeconds(2)));
        CompletableFuture<Receipt> doubted = start(hasty, order("1").queue(1));
        Request unanswered = b.next(Call.PRODUCE);
        reroute(client, server.asBroker("a", 1), offline("b", 1));

        unanswered.disconnect();

        assertThat(failureOf(doubted)).hasMessageStartingWith("Outcome unknown").hasMessageContaining("offline");
        assertThat(b.waiting(Call.PRODUCE)).isEmpty();
    }

    @Test
    void whenTheQueuesChangeADeadBrokerHoldsUpOnlyItsOwnKeys() throws Exception {
        // The hash of "hello" is odd, so the key is on "b" until that has no writable queue.
        CompletableFuture<Receipt> doubted = start(producer, order("1").key("hello"));
        onB.store(b.next(Call.PRODUCE).read(Produce::read).items().get(0));
        b.close();
        Queues readOnly = new Queues(1, 1, Permission.READ);
        reroute(client, server.asBroker("a", 1), new BrokerRoute("cluster", "b", null, readOnly));

        CompletableFuture<Receipt> sameKey = start(producer, order("2").key("hello"));
        assertThat(start(producer, order("free"))).succeedsWithin(PATIENCE);
        assertThat(start(producer, order("pinned").queue(0))).succeedsWithin(PATIENCE);
        assertThat(sameKey).isNotDone();

        ScriptedServer back = new ScriptedServer(vertx);
        back.on(Call.PRODUCE, onB::serve);
        reroute(client, server.asBroker("a", 1), new BrokerRoute("cluster", "b", back.address(), readOnly));
        assertThat(List.of(doubted.join().broker(), sameKey.join().broker())).containsExactly("b", "a");
        assertThat(onB.queue(0)).containsExactly("1");
    }

    @Test
    void aKeyThatIsRefusedWaitsForTheRouteToCatchUpWhileOthersGoOn() {
        AtomicInteger refusals = new AtomicInteger();
        b.on(Call.PRODUCE, request -> {
            refusals.incrementAndGet();
            refuse(request, ErrorCode.NOT_WRITABLE);
        });
        CompletableFuture<Receipt> keyed = start(producer, order("1").key("hello"));
        until(() -> refusals.get() >= 5);
        assertThat(producer.sendAndAwait(order("free")).broker()).isEqualTo("a");

        reroute(client, server.asBroker("a", 1));

        assertThat(keyed.join().broker()).isEqualTo("a");
    }

    @Test
    void aBrokerThatAnswersLateIsPassedOverUntilItIsQuickAgain() {
        b.on(Call.PRODUCE, request -> vertx.setTimer(600, late -> onB.serve(request)));
        producer.sendAndAwait(order("late").queue(1));
        producer.sendAndAwait(order("late again").queue(1));

        numbers(6).forEach(text -> producer.sendAndAwait(order(text)));
        assertThat(onA.queue(0)).isEqualTo(numbers(6));

        b.on(Call.PRODUCE, onB::serve);
        until(() -> producer.sendAndAwait(order("later")).broker().equals("b"));
    }

    @Test
    void closingDoesNotWaitForAFrozenBrokerToReadWhatItWasSent() {
        b.on(Call.PRODUCE, onB::serve);
        producer.sendAndAwait(order("warm").queue(1));
        b.freeze();
        Message large = Message.to(ORDERS).queue(1).body(new byte[Limits.MAX_BODY_BYTES]);
        List<CompletableFuture<Receipt>> sends = List.of(start(producer, large), start(producer, large));
        producer.sendAndAwait(order("pace").queue(0));

        assertThat(client.closeAsync().subscribeAsCompletionStage()).succeedsWithin(PATIENCE);

        assertThat(sends).allMatch(send -> failureOf(send).code() == ErrorCode.CLOSED);
    }

    @Test
    void aConnectionThatAFrozenBrokerDoesNotReadIsReplacedAllTheSame() throws Exception {
        SluiceProducer hasty = client(options -> options.requestTimeout(Duration.ofMillis(500)))
                .producer(ProducerOptions.defaults().sendTimeout(Duration.ofSeconds(2)));
        b.freeze();

        SendFailure failure = failureOf(start(hasty, Message.to(ORDERS).queue(1).body(new byte[15 << 20])));

        assertThat(failure).hasMessageContaining("did not answer within 500 ms");
    }

    /** Sends messages with no key until one reaches "b", which leaves it unanswered. */
    private Request nextFreeOnB() throws InterruptedException {
        while (b.waiting(Call.PRODUCE).isEmpty()) {
            CompletableFuture<Receipt> send =
                    start(producer, order(UUID.randomUUID().toString()));
            until(() -> send.isDone() || !b.waiting(Call.PRODUCE).isEmpty());
        }
        return b.next(Call.PRODUCE);
    }

    private static List<String> textsIn(Request request) {
        return request.read(Produce::read).items().stream()
                .flatMap(item -> texts(item.batch()).stream())
                .toList();
    }

    private static List<String> numbers(int count) {
        return IntStream.range(0, count).mapToObj(Integer::toString).toList();
    }
}
