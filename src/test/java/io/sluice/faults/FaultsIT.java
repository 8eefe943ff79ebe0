package io.sluice.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.cluster.Switchboard;
import io.sluice.faults.History.Stored;
import io.sluice.store.archive.FolderStore;
import io.sluice.store.disk.LocalDisk;
import io.sluice.thread.MonotonicClock;
import io.sluice.thread.Threads;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/**
 * The fault harness. {@code -Dfaults=N} and {@code -Dseed=N} choose its schedule, and {@code -Dfault=KILL} makes all
 * of one kind, on a master. The seed fixes the faults, and not the timing. With {@code -Dfrom=DIR} the nodes first run
 * the build in that checkout, and this one from their next start. {@code -Dpauses=true} also fails a rolling restart
 * that pauses a consumer for over 3 s, which a busy machine can cause by itself. {@code -Darchive=S3} or
 * {@code NONE} says where messages go after 8 s in the log, in place of a folder.
 */
@Tag("alone")
class FaultsIT {
    private static final int IN_THE_BUILD = 3;
    private static final int FAULTS = Integer.getInteger("faults", IN_THE_BUILD);
    private static final long SEED = Long.getLong("seed", 1);
    private static final String ONLY = System.getProperty("fault");
    private static final String FROM = System.getProperty("from");
    private static final boolean LIMITS_PAUSES = Boolean.getBoolean("pauses");
    private static final ArchiveFaults.Kind ARCHIVE =
            ArchiveFaults.Kind.valueOf(System.getProperty("archive", FROM == null ? "FOLDER" : "NONE"));
    private static final long MAX_PAUSE_MS = 3000;
    private static final Path THIS_BUILD = Path.of("target/sluice.jar");

    /** A cut-off master can rightly refuse for as long as the fault lasts, so that is bounded. */
    private static final long LASTS_UP_TO_MS = 10_000;

    private final History history = new History();
    private final Continuity continuity = new Continuity();
    private final Random random = new Random(SEED);

    @Test
    void noFaultBreaksAPromise(@TempDir(cleanup = CleanupMode.ON_SUCCESS) Path directory) throws Exception {
        assumeTrue(Switchboard.isPossible());
        try (ArchiveFaults archive = new ArchiveFaults(ARCHIVE, directory, SEED);
                Site site =
                        new Site(directory, FROM == null ? null : Path.of(FROM).toAbsolutePath(), archive.settings())) {
            site.makeWhole();
            if (FROM != null) {
                checkBuildsDiffer(site);
            }
            try (Workload work = new Workload(site, history, continuity);
                    LeaseWorkload leases = new LeaseWorkload(site, continuity);
                    Postponing postponing = new Postponing(site, continuity);
                    GrpcWorkload grpc = new GrpcWorkload(site, continuity)) {
                awaitProgress(work);
                grpc.awaitProgress();
                if (FROM == null) {
                    site.archiveClasses();
                }
                for (int number = 0; number < FAULTS; number++) {
                    Runnable release = leases.hold();
                    strike(number, site, archive, work, grpc);
                    release.run();
                    for (JsonNode queue : site.http(0)
                            .get("groups/" + Workload.GROUP + "/lag")
                            .json()
                            .path("queues")) {
                        history.onCommitted(
                                queue.get("broker").asText(),
                                queue.get("queue").asInt(),
                                queue.get("offset").asLong());
                    }
                }
                site.awaitMastersOnOwnNodes();
                work.stopSending();
                grpc.stopSending();
                postponing.check();
                continuity.check();
                List<Stored> log = site.stored(Workload.TOPIC, Workload.QUEUES);
                history.check(log);
                await().atMost(Site.PATIENCE)
                        .until(() -> history.consumed.size() == 2
                                && history.consumed.values().stream().allMatch(seen -> seen.containsAll(log)));
                leases.check(log);
                grpc.check();
                archive.awaitArchived(site);
                history.check(site.stored(Workload.TOPIC, Workload.QUEUES));
            }
            await().atMost(Site.PATIENCE)
                    .ignoreException(NoSuchFileException.class)
                    .untilAsserted(() -> assertThat(List.of(checksums(site, 1), checksums(site, 2)))
                            .containsOnly(checksums(site, 0)));
        }
        System.out.printf(
                "%s faults: %s sends acknowledged, %s refused, %s in doubt%n",
                FAULTS, history.acknowledged.size(), history.refused.size(), history.inDoubt.size());
    }

    private void strike(int number, Site site, ArchiveFaults archive, Workload work, GrpcWorkload grpc)
            throws IOException, InterruptedException {
        Fault[] all = Fault.values();
        Fault fault = ONLY != null ? Fault.valueOf(ONLY) : number < all.length ? all[number] : Fault.pick(random);
        String broker = Site.BROKERS.get(random.nextInt(Site.BROKERS.size()));
        int master = site.master(broker);
        int node =
                ONLY != null || number < all.length || random.nextBoolean() ? master : random.nextInt(Site.ALL.size());
        boolean leads =
                site.member(node).toString().equals(site.http(0).get("nodes").text("/leader"));
        System.out.printf(
                "%s: %tT %s on node %s, %s of %s%s%n",
                number + 1,
                LocalTime.now(),
                fault,
                node,
                node == master ? "the master" : "a replica",
                broker,
                leads ? ", the leader" : "");
        if (fault == Fault.ROLLING_RESTART) {
            // What is left of an earlier fault's pause is not this one's.
            awaitConsumers();
        }

        long startMs = MonotonicClock.nowMs();
        long sentBefore = continuity.sentCount();
        continuity.takeSendGapsMs();
        continuity.takeConsumerGapsMs();
        archive.during(() -> {
            fault.strike(site, node, broker, random, () -> Threads.poll(work.progress(15, 2), LASTS_UP_TO_MS));
            site.makeWhole();
            awaitProgress(work);
        });
        // The SDK's back-off adds seconds to each fault, so the build waits for it only after the last.
        if (FAULTS > IN_THE_BUILD || number == FAULTS - 1) {
            grpc.awaitProgress();
        }
        if (fault == Fault.ROLLING_RESTART) {
            site.awaitMastersOnOwnNodes();
            awaitConsumers();
            continuity.forbidFailuresSince(startMs);
        }

        Map<String, Long> consumerGapsMs = continuity.takeConsumerGapsMs();
        System.out.printf(
                "   %s ms, %s sends acknowledged; longest pauses in ms: sends %s, consumers %s%n",
                MonotonicClock.nowMs() - startMs,
                continuity.sentCount() - sentBefore,
                continuity.takeSendGapsMs(),
                consumerGapsMs);
        continuity.check();
        if (fault == Fault.ROLLING_RESTART) {
            for (int each : Site.ALL) {
                assertThat(Files.isSameFile(site.jar(each), THIS_BUILD))
                        .as("node %s runs this build", each)
                        .isTrue();
            }
            if (LIMITS_PAUSES) {
                assertThat(consumerGapsMs)
                        .allSatisfy((consumer, gapMs) -> assertThat(gapMs)
                                .as("the pause of %s", consumer)
                                .isLessThanOrEqualTo(MAX_PAUSE_MS));
            }
        }
    }

    private void awaitConsumers() {
        long sinceMs = MonotonicClock.nowMs();
        await().atMost(Site.PATIENCE)
                .untilAsserted(() -> assertThat(continuity.consumersIdleSince(sinceMs))
                        .as("consumers that have stalled")
                        .isEmpty());
    }

    private static void awaitProgress(Workload work) {
        BooleanSupplier progress = work.progress(5, 1);
        await("every kind of client sends to every broker")
                .atMost(Site.PATIENCE)
                .until(progress::getAsBoolean);
    }

    private static void checkBuildsDiffer(Site site) throws IOException {
        for (int node : Site.ALL) {
            assertThat(Files.mismatch(site.jar(node), THIS_BUILD))
                    .as("where %s differs from this build", site.jar(node))
                    .isNotNegative();
        }
    }

    private static List<String> checksums(Site site, int node) throws IOException {
        List<String> checksums = new ArrayList<>();
        for (String broker : Site.BROKERS) {
            FolderStore archive = FolderStore.in(new LocalDisk(), site.log(node, broker));
            for (Path segment : Stream.concat(
                            site.segments(node, broker).stream(),
                            archive.names().stream().map(archive::fileOf).sorted())
                    .toList()) {
                checksums.add(
                        broker + " " + segment.getFileName() + " " + Arrays.hashCode(Files.readAllBytes(segment)));
            }
        }
        return checksums;
    }
}
