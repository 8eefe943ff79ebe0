package io.sluice.broker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.sluice.testing.RawClient;
import io.sluice.testing.TestNode;
import io.sluice.testing.TroubledDisk;
import io.sluice.wire.frame.Frame;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntSupplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Clients that outrun the disk or stop reading, and disks that stall, fill up or fail. */
class OverloadTest {
    private static final int MIB = 1 << 20;

    private final TroubledDisk disk = new TroubledDisk();
    private TestNode node;
    private RawClient client;

    @BeforeEach
    void start(@TempDir Path directory) throws IOException {
        node = TestNode.start(directory, disk);
        client = new RawClient(node.brokerPort());
        client.putTopic("orders", 2, 2, 6);
    }

    @AfterEach
    void stop() throws IOException {
        disk.resumeSyncs();
        client.close();
        node.close();
    }

    @Test
    void aMessageIsNeitherAcknowledgedNorVisibleBeforeItsSyncAndOneSyncServesMany() throws IOException {
        disk.stallSyncs();
        for (int i = 0; i < 200; i++) {
            client.write(client.sendRequest("orders", 0, new byte[100]));
        }
        await().until(() -> disk.stalledSyncs.get() > 0);

        // This is the first response on the connection, so no send has had one.
        assertThat(client.maxOffset("orders", 0)).isZero();

        int syncsBefore = disk.syncs.get();
        disk.resumeSyncs();
        for (int i = 0; i < 200; i++) {
            assertThat(client.read().fields().find("queueOffset")).isEqualTo(Integer.toString(i));
        }
        assertThat(disk.syncs.get() - syncsBefore).isLessThan(10);
    }

    @Test
    void aClientThatOutrunsTheDiskIsMadeToWaitAndOthersAreServed() throws Exception {
        client.send("orders", 1, "readable");
        disk.stallSyncs();
        try (RawClient fast = new RawClient(node.brokerPort())) {
            AtomicInteger written = new AtomicInteger();
            CompletableFuture<Void> flood = flood(fast, fast.sendRequest("orders", 0, new byte[MIB]), 100, written);

            // 8 MiB in flight, and whatever the two sockets' buffers take.
            assertThat(whenSteady(written::get)).isBetween(8, 50);
            assertThat(client.call(client.pullRequest("orders", 1, 0, 0)).code())
                    .isZero();

            disk.resumeSyncs();
            for (int i = 0; i < 100; i++) {
                assertThat(fast.read().code()).isZero();
            }
            flood.get();
        }
    }

    @Test
    void aConsumerThatStopsReadingHoldsAFewResponsesAndThenGetsThemAll() throws Exception {
        client.call(client.sendRequest("orders", 0, new byte[MIB]));
        node.restart(); // so that each pull reads the disk, where it can be counted
        try (RawClient stuck = new RawClient(node.brokerPort());
                RawClient other = new RawClient(node.brokerPort())) {
            disk.reads.set(0);
            for (int i = 0; i < 300; i++) {
                stuck.write(stuck.pullRequest("orders", 0, 0, 0));
            }

            assertThat(whenSteady(disk.reads::get)).isBetween(1, 50);
            assertThat(other.call(other.pullRequest("orders", 0, 0, 0)).code()).isZero();
            for (int i = 0; i < 300; i++) {
                assertThat(stuck.read().body().readableBytes()).isGreaterThan(MIB);
            }
        }
    }

    @Test
    void aClientThatNeverReadsItsAnswersIsNoLongerRead() throws Exception {
        try (RawClient deaf = new RawClient(node.brokerPort())) {
            Frame refused = deaf.request(30, new byte[0], "topic=" + "t".repeat(200), "queueId=0");
            AtomicInteger written = new AtomicInteger();
            flood(deaf, refused, 1_000_000, written);

            assertThat(whenSteady(written::get)).isLessThan(500_000);
            assertThat(client.send("orders", 0, "served").code()).isZero();
        }
    }

    @Test
    void aFullDiskRefusesSendsServesReadsAndRecoversByItself() throws IOException {
        client.send("orders", 0, "kept");
        disk.freeBytes = 1000;
        Frame refusal = await().until(() -> client.send("orders", 1, "probe"), response -> response.code() != 0);

        assertThat(refusal.code()).isEqualTo(14);
        assertThat(refusal.remark()).startsWith("Not stored: the disk is full").contains("diskReserveBytes");
        assertThat(client.call(client.pullRequest("orders", 0, 0, 0)).code()).isZero();
        assertThat(client.call(15, "consumerGroup=billing", "topic=orders", "queueId=0", "commitOffset=1")
                        .code())
                .isZero();

        disk.freeBytes = 1L << 40;
        await().until(() -> client.send("orders", 0, "resumed").code() == 0);
        assertThat(client.maxOffset("orders", 0)).isEqualTo(2);
    }

    @Test
    void aFailedSyncIsAnUnknownOutcomeAndStopsTheLogButNotReads() throws IOException {
        client.send("orders", 0, "kept");
        disk.stallSyncs();
        client.write(client.sendRequest("orders", 0, new byte[1]));
        await().until(() -> disk.stalledSyncs.get() > 0);
        client.maxOffset("orders", 0);
        disk.failSyncs = true;
        disk.resumeSyncs();
        assertThat(client.read().remark()).startsWith("Outcome unknown");
        disk.failSyncs = false;

        assertThat(client.send("orders", 0, "refused").remark())
                .startsWith("Not stored")
                .contains("restart");
        assertThat(client.call(client.pullRequest("orders", 0, 0, 0)).fields().find("nextBeginOffset"))
                .isEqualTo("1");
        assertThat(node.node().stop()).as("a clean stop").isFalse();
    }

    @Test
    void stoppingFinishesWhatIsInFlightAndAnswersHeldPulls() throws Exception {
        disk.stallSyncs();
        client.write(client.sendRequest("orders", 0, new byte[1]));
        client.write(client.pullRequest("orders", 1, 0, 60_000));
        client.maxOffset("orders", 0);

        CompletableFuture<Void> stopped = CompletableFuture.runAsync(node::close);

        assertThat(client.read().code()).isEqualTo(19);
        assertThat(client.send("orders", 0, "late").remark())
                .startsWith("Not stored")
                .contains("stopping");
        disk.resumeSyncs();
        assertThat(client.read().fields().find("queueOffset")).isEqualTo("0");
        assertThat(client.isClosedByPeer()).isTrue();
        stopped.get();
    }

    @Test
    void noEventLoopTouchesAFile() throws IOException {
        node.restart("mappedFileSizeCommitLog=64KiB");
        try (RawClient reader = new RawClient(node.brokerPort())) {
            for (int i = 0; i < 5; i++) {
                reader.call(reader.sendRequest("fresh", 0, new byte[100_000]));
            }

            assertThat(reader.call(reader.pullRequest("fresh", 0, 0, 0)).code()).isZero();
            assertThat(reader.call(29, "topic=fresh", "queueId=0", "timestamp=0")
                            .code())
                    .isZero();
        }

        assertThat(disk.threads)
                .anyMatch(name -> name.startsWith("sluice-read"))
                .noneMatch(name -> name.contains("eventloop"));
    }

    private static CompletableFuture<Void> flood(RawClient from, Frame request, int count, AtomicInteger written) {
        byte[] bytes = RawClient.encode(request);
        return CompletableFuture.runAsync(
                () -> {
                    try {
                        for (; written.get() < count; written.incrementAndGet()) {
                            from.write(bytes);
                        }
                    } catch (IOException e) {
                        throw new UncheckedIOException(e);
                    }
                },
                job -> new Thread(job).start());
    }

    /** The value at which a rising count comes to rest. */
    private static int whenSteady(IntSupplier count) {
        AtomicInteger last = new AtomicInteger(-1);
        await().during(Duration.ofSeconds(1))
                .atMost(Duration.ofSeconds(60))
                .until(() -> last.getAndSet(count.getAsInt()) == last.get());
        return last.get();
    }
}
