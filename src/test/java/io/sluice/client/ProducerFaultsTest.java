package io.sluice.client;

import static io.sluice.model.SendFailure.Outcome.NOT_STORED;
import static io.sluice.model.SendFailure.Outcome.UNKNOWN;
import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.sluice.client.ScriptedServer.Request;
import io.sluice.client.micrometer.SluiceMetrics;
import io.sluice.model.ErrorCode;
import io.sluice.model.Receipt;
import io.sluice.model.SendFailure;
import io.sluice.wire.batch.Sequence;
import io.sluice.wire.call.Call;
import io.sluice.wire.call.Produce;
import io.sluice.wire.call.Produced;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ProducerFaultsTest extends ScriptedTest {
    private final ModelBroker broker = new ModelBroker(1024);

    @Test
    void afterALostConnectionTheSameBatchesGoAgainInOrder() throws Exception {
        SluiceClient client = client();
        MeterRegistry meters = new SimpleMeterRegistry();
        new SluiceMetrics(client).bindTo(meters);
        SluiceProducer producer = client.producer();
        CompletableFuture<Receipt> first = start(producer, order("1"));
        Produce.Item stored = itemOf(server.next(Call.PRODUCE));
        broker.store(stored);
        CompletableFuture<Receipt> second = start(producer, order("2"));
        server.next(Call.PRODUCE).disconnect();

        Request again = server.next(Call.PRODUCE);
        broker.serve(again);

        long id = stored.sequence().producerId();
        assertThat(again.read(Produce::read).items())
                .map(Produce.Item::sequence)
                .containsExactly(new Sequence(id, 0, 0, true), new Sequence(id, 1, 1, true));
        assertThat(again.read(Produce::read).items().get(0).batch()).isEqualTo(stored.batch());
        assertThat(List.of(first.join().offset(), second.join().offset())).containsExactly(0L, 1L);
        assertThat(broker.queue(0)).containsExactly("1", "2");
        assertThat(meters.get("sluice.client.send.retries").counter().count()).isEqualTo(2);
    }

    @Test
    void aWithheldAnswerCostsTheConnectionAndNotTheMessage() throws Exception {
        SluiceClient client = client(options -> options.requestTimeout(Duration.ofMillis(500)));
        CompletableFuture<Receipt> send = start(client.producer(), order("1"));
        Request withheld = server.next(Call.PRODUCE);
        server.on(Call.PRODUCE, broker::serve);

        assertThat(send.join().offset()).isZero();
        assertThat(withheld.connection().closed().toCompletionStage()).succeedsWithin(PATIENCE);
    }

    @Test
    void aBatchInDoubtIsNeverCalledNotStoredNorSentUnderAnotherId() throws Exception {
        SluiceProducer producer = client().producer();
        CompletableFuture<Receipt> doubted = start(producer, order("1"));
        server.next(Call.PRODUCE).disconnect();
        Request refused = server.next(Call.PRODUCE);
        refuse(refused, ErrorCode.OUT_OF_SEQUENCE);
        assertThat(failureOf(doubted).outcome()).isEqualTo(UNKNOWN);

        start(producer, order("2"));
        Produce.Item next = itemOf(server.next(Call.PRODUCE));

        assertThat(texts(next.batch())).containsExactly("2");
        assertThat(next.sequence().number()).isZero();
        assertThat(next.sequence().producerId())
                .isNotEqualTo(itemOf(refused).sequence().producerId());
    }

    @Test
    void aProducerThatTheBrokerForgotStartsAgainUnderANewId() throws Exception {
        SluiceProducer producer = client().producer();
        start(producer, order("1"));
        broker.serve(server.next(Call.PRODUCE));
        CompletableFuture<Receipt> send = start(producer, order("2"));
        refuse(server.next(Call.PRODUCE), ErrorCode.OUT_OF_SEQUENCE);

        Request again = server.next(Call.PRODUCE);
        broker.serve(again);

        assertThat(itemOf(again).sequence().number()).isZero();
        assertThat(send.join().offset()).isEqualTo(1);
    }

    @Test
    void aDeadlineTellsAnUnansweredSendFromOneThatNeverLeft() throws Exception {
        SluiceProducer producer = client().producer(ProducerOptions.defaults().sendTimeout(Duration.ofSeconds(1)));
        CompletableFuture<Receipt> unanswered = start(producer, order("1"));
        Request late = server.next(Call.PRODUCE);
        assertThat(failureOf(unanswered))
                .extracting(SendFailure::outcome, SendFailure::code)
                .containsExactly(UNKNOWN, ErrorCode.TIMED_OUT);
        refuse(late, ErrorCode.DISK_FULL);

        CompletableFuture<Receipt> cutOff = start(producer, order("2"));
        Request attempt = server.next(Call.PRODUCE);
        server.close(); // with the attempt unanswered
        assertThat(texts(itemOf(attempt).batch())).containsExactly("2");
        assertThat(failureOf(cutOff).outcome()).isEqualTo(UNKNOWN);

        SendFailure unsent = failureOf(start(producer, order("3")));
        assertThat(unsent)
                .extracting(SendFailure::outcome, SendFailure::code)
                .containsExactly(NOT_STORED, ErrorCode.UNAVAILABLE);
        assertThat(unsent).hasMessageContaining("Cannot connect to " + server.address());
    }

    @Test
    void aTemporaryRefusalIsRetriedAndIsWhatTheDeadlineReports() {
        server.on(Call.PRODUCE, request -> refuse(request, ErrorCode.DISK_FULL));
        SluiceClient client = client();
        CompletableFuture<Receipt> patient = start(client.producer(), order("1"));
        SluiceProducer hasty = client.producer(ProducerOptions.defaults().sendTimeout(Duration.ofSeconds(1)));

        assertThat(failureOf(start(hasty, order("2"))).code()).isEqualTo(ErrorCode.DISK_FULL);
        server.on(Call.PRODUCE, broker::serve);

        assertThat(patient).succeedsWithin(PATIENCE);
    }

    @Test
    void anAnswerThatCannotBeReadLeavesTheBatchInDoubt() throws Exception {
        start(client().producer(), order("1"));
        server.next(Call.PRODUCE).answer(new Produced(List.of()));

        assertThat(itemOf(server.next(Call.PRODUCE)).sequence().resent()).isTrue();
    }

    @Test
    void aBadMessageFailsAloneAndItsBatchMatesKeepTheirOrder() {
        server.on(Call.PRODUCE, broker::serve);
        SluiceProducer producer = client().producer();

        start(producer, order("1"));
        CompletableFuture<Receipt> longBody = start(producer, order("x".repeat(1025)));
        start(producer, order("2"));
        CompletableFuture<Receipt> longKey = start(producer, order("x").key("k".repeat(40_000)));
        producer.sendAndAwait(order("3"));

        assertThat(broker.queue(0)).containsExactly("1", "2", "3");
        assertThat(failureOf(longBody)).hasMessageStartingWith("Not stored").hasMessageContaining("maxMessageSize");
        assertThat(failureOf(longKey)).hasMessageStartingWith("Not stored").hasMessageContaining("key");
    }

    @Test
    void sendsFollowATopicThatWasMadeAgainAndKeepTheirOrder() throws Exception {
        SluiceProducer producer = client().producer();
        start(producer, order("1"));
        Request stale = server.next(Call.PRODUCE);
        server.on(Call.PRODUCE, request -> {
            if (request.read(Produce::read).items().get(0).topicId() == ORDERS_ID) {
                refuse(request, ErrorCode.NO_SUCH_TOPIC);
            } else {
                broker.serve(request);
            }
        });
        server.publish(ORDERS, ORDERS_ID + 1, server.asBroker("a", 1));

        start(producer, order("2"));
        refuse(stale, ErrorCode.NO_SUCH_TOPIC);
        producer.sendAndAwait(order("3"));

        assertThat(broker.queue(0)).containsExactly("1", "2", "3");
    }

    @Test
    void aRefusalStandsIfTheRouteHasNotChanged() {
        server.on(Call.PRODUCE, request -> refuse(request, ErrorCode.NOT_WRITABLE));
        SluiceProducer producer = client().producer();

        SendFailure failure = failureOf(start(producer, order("1")));
        server.on(Call.PRODUCE, broker::serve);

        assertThat(failure)
                .extracting(SendFailure::outcome, SendFailure::code)
                .containsExactly(NOT_STORED, ErrorCode.NOT_WRITABLE);
        assertThat(producer.sendAndAwait(order("2")).offset()).isZero();
    }

    @Test
    void aBatchInDoubtFollowsItsQueueToANewMaster() throws Exception {
        ScriptedServer old = new ScriptedServer(vertx);
        server.publish(ORDERS, ORDERS_ID, old.asBroker("a", 1));
        start(client().producer(), order("1"));
        Sequence first = itemOf(old.next(Call.PRODUCE)).sequence();

        server.publish(ORDERS, ORDERS_ID, server.asBroker("a", 1));
        old.close();

        assertThat(itemOf(server.next(Call.PRODUCE)).sequence())
                .isEqualTo(new Sequence(first.producerId(), 0, 0, true));
    }

    /** The seed fixes the faults, though not how they meet the batches. Odd seeds also run into deadlines. */
    @ParameterizedTest(name = "seed {0}")
    @ValueSource(longs = {1, 2, 3, 4, 5, 6})
    void underRandomFaultsEveryOutcomeIsTrueAndNothingIsStoredTwice(long seed) {
        server.publish(ORDERS, ORDERS_ID, server.asBroker("a", 3));
        Random faults = new Random(seed);
        server.on(Call.PRODUCE, request -> serveBadly(request, faults));
        SluiceProducer producer = client().producer(ProducerOptions.defaults()
                .batchBytes(2048)
                .sendTimeout(Duration.ofMillis(seed % 2 == 0 ? 30_000 : 60)));

        List<CompletableFuture<Receipt>> sends = new ArrayList<>();
        for (int i = 0; i < 1500; i++) {
            String text = i + (i % 211 == 0 ? " ".repeat(1025) : "");
            sends.add(start(producer, order(text).queue(i % 3)));
            sends.get(Math.max(0, i - 200)).handle((receipt, failure) -> true).join();
        }
        sends.forEach(send -> send.handle((receipt, failure) -> true).join());

        for (int queue = 0; queue < 3; queue++) {
            List<String> stored = broker.queue(queue);
            assertThat(stored).doesNotHaveDuplicates();
            List<Long> offsets = new ArrayList<>();
            for (int i = queue; i < sends.size(); i += 3) {
                if (!sends.get(i).isCompletedExceptionally()) {
                    offsets.add(sends.get(i).join().offset());
                    assertThat(stored.get((int) sends.get(i).join().offset())).isEqualTo(Integer.toString(i));
                } else if (failureOf(sends.get(i)).outcome() == NOT_STORED) {
                    assertThat(stored).doesNotContain(Integer.toString(i));
                }
            }
            assertThat(offsets).isSorted();
        }
        if (seed % 2 == 0) {
            assertThat(IntStream.range(0, sends.size())
                            .filter(i -> !sends.get(i).isCompletedExceptionally())
                            .count())
                    .isGreaterThan(500);
        }
    }

    private void serveBadly(Request request, Random faults) {
        List<Produced.Result> results = new ArrayList<>();
        for (Produce.Item item : request.read(Produce::read).items()) {
            int fault = faults.nextInt(40);
            Produced.Result result = fault == 0 || fault == 1 ? null : broker.store(item);
            if (fault == 0) {
                result = Produced.Result.failed(SendFailure.notStored(ErrorCode.DISK_FULL, "The disk is full."));
            } else if (fault == 1 || fault == 2) {
                result = Produced.Result.failed(SendFailure.unknown(ErrorCode.WRITE_FAILED, "The write failed."));
            }
            results.add(result);
        }
        if (faults.nextInt(20) == 0) {
            request.disconnect();
        } else {
            request.answer(new Produced(results));
        }
    }

    private static Produce.Item itemOf(Request request) {
        List<Produce.Item> items = request.read(Produce::read).items();
        assertThat(items).hasSize(1);
        return items.get(0);
    }
}
