package io.sluice.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.sluice.client.internal.loop.CompressionPool;
import io.sluice.client.internal.loop.Loop;
import io.sluice.model.Compression;
import io.sluice.model.Message;
import io.sluice.model.Receipt;
import io.sluice.model.SendFailure;
import io.sluice.testing.TestNode;
import io.smallrye.mutiny.Uni;
import io.vertx.core.Vertx;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** With the threads that compress held up, whatever needs them waits, and the client's event loop does not. */
class CompressionTest {
    private static final Duration PATIENCE = Duration.ofSeconds(30);
    private static final ProducerOptions ZSTD = ProducerOptions.defaults().compression(Compression.ZSTD);
    private static final Message LARGE = Message.to("orders").queue(0).body("x".repeat(100_000));

    private final Vertx vertx = Vertx.vertx();
    private final CompletableFuture<Void> released = new CompletableFuture<>();
    private TestNode node;
    private SluiceClient client;

    @BeforeEach
    void start(@TempDir Path directory) {
        node = TestNode.start(directory);
        client = SluiceClient.create(
                vertx, ClientOptions.of(node.namesrvAddress()).closeTimeout(Duration.ofSeconds(3)));
        client.producer(ZSTD).sendAndAwait(LARGE);
        Loop loop = new Loop(vertx);
        IntStream.range(0, Runtime.getRuntime().availableProcessors())
                .forEach(i -> CompressionPool.run(loop, released::join));
    }

    @AfterEach
    void stop() {
        released.complete(null);
        client.close();
        node.close();
        vertx.close().await();
    }

    @Test
    void sendsAndTransactionsWaitAndKeepTheirOrder() {
        CompletableFuture<Transaction> prepared = client.producer(ZSTD)
                .transactions("checkout", check -> Uni.createFrom().item(Verdict.UNKNOWN))
                .prepare(LARGE.queue(1))
                .subscribeAsCompletionStage();
        // Sizes fall, so that the later requests are compressed first.
        List<CompletableFuture<Receipt>> sends = IntStream.range(0, 12)
                .mapToObj(i -> client.producer(ZSTD)
                        .send(LARGE.body(new byte[2_000_000 >> i]))
                        .subscribeAsCompletionStage())
                .toList();

        assertThat(client.producer().sendAndAwait(LARGE).offset()).isOne();
        assertThat(prepared).isNotDone();
        released.complete(null);

        assertThat(sends.stream().map(send -> (int) send.join().offset()))
                .isEqualTo(IntStream.range(2, 14).boxed().toList());
        assertThat(prepared).succeedsWithin(PATIENCE);
    }

    @Test
    void aBatchWhoseConnectionIsLostBeforeItIsWrittenIsNotInDoubt() {
        CompletableFuture<Receipt> send = client.producer(ZSTD).send(LARGE).subscribeAsCompletionStage();
        client.producer().sendAndAwait(LARGE);
        node.close();
        await().until(() -> !client.health().await().indefinitely().isConnected());
        released.complete(null);
        client.close();

        assertThat(ScriptedTest.failureOf(send).outcome()).isEqualTo(SendFailure.Outcome.NOT_STORED);
    }

    @Test
    void aLargeBatchWaitsToBeExpandedAndKeepsItsPlace() {
        client.producer().sendAndAwait(LARGE.body("behind it"));
        client.producer().sendAndAwait(Message.to("other").body("elsewhere"));
        List<Integer> lengths = new CopyOnWriteArrayList<>();
        for (String topic : List.of("orders", "other")) {
            client.consumer("billing")
                    .subscribe(topic)
                    .deliveries()
                    .call(Delivery::ack)
                    .subscribe()
                    .with(each -> lengths.add(each.body().length));
        }

        await().during(Duration.ofMillis(300)).atMost(PATIENCE).until(() -> lengths.equals(List.of(9)));
        released.complete(null);

        await().atMost(PATIENCE).until(() -> lengths.equals(List.of(9, 100_000, 9)));
    }
}
