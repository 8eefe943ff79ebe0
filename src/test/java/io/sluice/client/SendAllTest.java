package io.sluice.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.sluice.model.ErrorCode;
import io.sluice.model.Message;
import io.sluice.model.Receipt;
import io.sluice.model.SendFailure;
import io.sluice.testing.TestNode;
import io.sluice.testing.TroubledDisk;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.helpers.test.AssertSubscriber;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import io.vertx.core.Context;
import io.vertx.core.Vertx;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SendAllTest {
    private static final Duration PATIENCE = Duration.ofSeconds(30);
    private static final ProducerOptions SMALL_BUFFER =
            ProducerOptions.defaults().bufferBytes(1 << 20).waitingBytes(0);

    private final TroubledDisk disk = new TroubledDisk();
    private final AtomicInteger taken = new AtomicInteger();
    private final AtomicBoolean cancelled = new AtomicBoolean();
    private TestNode node;
    private SluiceClient client;

    @BeforeEach
    void start(@TempDir Path directory) {
        node = TestNode.start(directory, disk);
        client = SluiceClient.create(node.namesrvAddress());
        client.createTopic("orders", 2).await().indefinitely();
    }

    @AfterEach
    void stop() {
        disk.resumeSyncs();
        client.close();
        node.close();
    }

    @Test
    void receiptsComeInTheOrderOfTheirMessagesFromASourceOnAnyThread() {
        Multi<Message> messages = orders(20_000, 10).runSubscriptionOn(Infrastructure.getDefaultExecutor());

        List<Receipt> receipts =
                client.producer().sendAll(messages).collect().asList().await().atMost(PATIENCE);

        assertThat(receipts.stream().map(receipt -> 2 * receipt.offset() + receipt.queue()))
                .isEqualTo(LongStream.range(0, 20_000).boxed().toList());
    }

    /** With no room to wait, any send beyond the buffer would fail. */
    @Test
    void aBrokerThatStallsHoldsTheSourceBack() {
        disk.stallSyncs();
        AssertSubscriber<Receipt> receipts = subscribe(orders(2000, 10_000), Long.MAX_VALUE);
        await().until(() -> disk.stalledSyncs.get() > 0);
        assertThat(taken).hasValueBetween(100, 400);

        disk.resumeSyncs();

        assertThat(receipts.awaitCompletion(PATIENCE).getItems()).hasSize(2000);
    }

    @Test
    void soDoesASubscriberThatAsksForNoMoreAndItsCancellingReachesTheSource() {
        AssertSubscriber<Receipt> receipts = subscribe(orders(2000, 10_000), 3).awaitItems(3, PATIENCE);
        client.producer().sendAndAwait(Message.to("orders"));
        assertThat(taken).hasValueLessThan(400);

        receipts.cancel();

        assertThat(cancelled).isTrue();
        assertThat(receipts.getItems()).hasSize(3);
    }

    @Test
    void aFailureComesAfterTheReceiptsOfAllBeforeIt() {
        Multi<Message> messages =
                orders(100_000, 10).map(message -> taken.get() == 500 ? message.body(new byte[5 << 20]) : message);

        AssertSubscriber<Receipt> receipts = subscribe(messages, Long.MAX_VALUE).awaitFailure(PATIENCE);

        assertThat(receipts.getItems()).hasSize(499);
        assertThat(receipts.getFailure())
                .isInstanceOfSatisfying(
                        SendFailure.class,
                        failure -> assertThat(failure.code()).isEqualTo(ErrorCode.MESSAGE_TOO_LARGE));
        assertThat(cancelled).isTrue();
    }

    @Test
    void aSourceThatFailsHasItsMessagesSentFirst() {
        Multi<Message> messages = orders(300, 10).onCompletion().failWith(new IllegalStateException("no more"));

        AssertSubscriber<Receipt> receipts = subscribe(messages, Long.MAX_VALUE).awaitFailure(PATIENCE);

        assertThat(receipts.getItems()).hasSize(300);
        assertThat(receipts.getFailure()).hasMessage("no more");
    }

    @Test
    void anEmptyStreamCompletesWithoutDemand() {
        assertThat(subscribe(orders(0, 0), 0).awaitCompletion(PATIENCE).getItems())
                .isEmpty();
    }

    @Test
    void receiptsComeOnTheSubscribersContext() {
        Vertx vertx = Vertx.vertx();
        Context context = vertx.getOrCreateContext();
        CompletableFuture<List<Context>> contexts = new CompletableFuture<>();

        context.runOnContext(turn -> client.producer()
                .sendAll(orders(1000, 10))
                .map(receipt -> Vertx.currentContext())
                .collect()
                .asList()
                .subscribe()
                .with(contexts::complete, contexts::completeExceptionally));

        assertThat(contexts.join()).hasSize(1000).containsOnly(context);
        vertx.close().await();
    }

    private AssertSubscriber<Receipt> subscribe(Multi<Message> messages, long demand) {
        return client.producer(SMALL_BUFFER)
                .sendAll(messages)
                .subscribe()
                .withSubscriber(AssertSubscriber.create(demand));
    }

    private Multi<Message> orders(int count, int bytes) {
        return Multi.createFrom()
                .iterable(() -> LongStream.range(0, count).iterator())
                .invoke(taken::incrementAndGet)
                .onCancellation()
                .invoke(() -> cancelled.set(true))
                .map(number -> Message.to("orders").queue((int) (number % 2)).body(new byte[bytes]));
    }
}
