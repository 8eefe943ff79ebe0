package io.sluice.client;

import static io.sluice.protocol.remoting.RemotingClients.soon;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.model.Compression;
import io.sluice.model.Message;
import io.sluice.testing.Http;
import io.sluice.testing.TestNode;
import io.sluice.testing.TestPorts;
import io.sluice.testing.TroubledDisk;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A handler that fails costs each message its own attempts, and no more. */
@Timeout(120)
class FailingConsumerTest {
    private final TroubledDisk disk = new TroubledDisk();
    private TestNode node;
    private SluiceClient client;

    @BeforeEach
    void start(@TempDir Path directory) {
        node = TestNode.start(directory, disk, "listenPort=" + (TestPorts.pick() + 2));
        client = SluiceClient.create(node.namesrvAddress());
        client.createTopic("orders", 2).await().indefinitely();
    }

    @AfterEach
    void stop() {
        client.close();
        node.close();
    }

    @Test
    void aMessageThatFailsWhileItsBrokerIsDownUsesUpOneAttempt() {
        List<Integer> attempts = new CopyOnWriteArrayList<>();
        CountDownLatch brokerIsDown = new CountDownLatch(1);

        client.consumer("billing", ConsumerOptions.defaults().backoff(Duration.ofHours(1), Duration.ofHours(1)))
                .subscribe("orders")
                .handleBlocking(delivery -> {
                    attempts.add(delivery.attempt());
                    brokerIsDown.await();
                    throw new IOException("no");
                });
        client.producer().sendAndAwait(Message.to("orders").body("a"));
        soon().until(() -> !attempts.isEmpty());

        node.close();
        brokerIsDown.countDown();
        soon().during(Duration.ofMillis(2500)).until(() -> attempts.size() == 1);
        node.startAgain();

        soon().untilAsserted(() -> assertThat(
                        Http.to(node).get("groups/billing/lag").json().findValuesAsText("waiting"))
                .contains("1"));
        assertThat(attempts).containsExactly(1);
    }

    @Test
    void aBacklogThatAllFailsGivesOneDeadLetterEachAndReadsEachBatchAFewTimesAtMost() {
        int count = 20_000;
        SluiceProducer producer = client.producer(ProducerOptions.defaults().compression(Compression.ZSTD));
        Multi.createFrom()
                .range(0, count)
                .onItem()
                .transformToUni(i -> producer.send(Message.to("orders").body("order " + i)))
                .merge(1000)
                .collect()
                .last()
                .await()
                .indefinitely();
        LongAdder bytesRead = node.broker().stats().bytesOut();
        long storedBytes = node.broker().stats().traffic().in().bytes();
        AtomicInteger deliveries = new AtomicInteger();

        client.consumer("billing", ConsumerOptions.defaults().retries(0))
                .subscribe("orders")
                .handle(delivery -> {
                    deliveries.incrementAndGet();
                    return Uni.createFrom().failure(new IOException("no"));
                });

        soon().until(() -> Http.to(node).get("groups/billing/lag").text("/lag").equals("0"));
        assertThat(deliveries).hasValue(count);
        assertThat(Http.to(node).get("groups/billing/dead-letters?limit=1").text("/total"))
                .isEqualTo(Integer.toString(count));
        assertThat(bytesRead.sum()).isLessThan(5 * storedBytes);
    }
}
