package io.sluice.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.cluster.Switchboard;
import io.sluice.faults.History.Stored;
import io.sluice.thread.Threads;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/**
 * The fault harness. {@code -Dfaults=N} and {@code -Dseed=N} choose its schedule, and {@code -Dfault=KILL} makes all
 * of one kind, on the master. The seed fixes the faults, and not the timing.
 */
class FaultsIT {
    private static final int IN_THE_BUILD = 3;
    private static final int FAULTS = Integer.getInteger("faults", IN_THE_BUILD);
    private static final long SEED = Long.getLong("seed", 1);
    private static final String ONLY = System.getProperty("fault");

    /** A cut-off master can rightly refuse for as long as the fault lasts, so that is bounded. */
    private static final long LASTS_UP_TO_MS = 10_000;

    @Test
    void noFaultBreaksAPromise(@TempDir(cleanup = CleanupMode.ON_SUCCESS) Path directory) throws Exception {
        assumeTrue(Switchboard.isPossible());
        History history = new History();
        Random random = new Random(SEED);
        try (Site site = new Site(directory)) {
            site.makeWhole();
            site.http(0)
                    .post("topics", "{'name':'orders','queues':" + Workload.QUEUES + "}")
                    .expect(201);
            try (Workload work = new Workload(site.nameServers(), history);
                    LeaseWorkload leases = new LeaseWorkload(site);
                    Postponing postponing = new Postponing(site);
                    GrpcWorkload grpc = new GrpcWorkload(site)) {
                awaitProgress(work);
                grpc.awaitProgress();
                for (int number = 0; number < FAULTS; number++) {
                    Runnable release = leases.hold();
                    strike(number, site, work, grpc, random);
                    release.run();
                    for (JsonNode queue : site.http(0)
                            .get("groups/" + Workload.GROUP + "/lag")
                            .json()
                            .path("queues")) {
                        history.onCommitted(
                                queue.get("queue").asInt(), queue.get("offset").asLong());
                    }
                }
                work.stopSending();
                grpc.stopSending();
                postponing.check();
                List<Stored> log = readAll(site);
                history.check(log);
                await().atMost(Site.PATIENCE)
                        .until(() -> history.consumed.size() == 2
                                && history.consumed.values().stream().allMatch(seen -> seen.containsAll(log)));
                leases.check(log);
                grpc.check();
                history.check(readAll(site));
            }
            await().atMost(Site.PATIENCE)
                    .untilAsserted(() -> assertThat(List.of(checksums(site, 1), checksums(site, 2)))
                            .containsOnly(checksums(site, 0)));
        }
        System.out.printf(
                "%s faults: %s sends acknowledged, %s refused, %s in doubt%n",
                FAULTS, history.acknowledged.size(), history.refused.size(), history.inDoubt.size());
    }

    private static void strike(int number, Site site, Workload work, GrpcWorkload grpc, Random random)
            throws Exception {
        Fault[] all = Fault.values();
        Fault fault =
                ONLY != null ? Fault.valueOf(ONLY) : all[number < all.length ? number : random.nextInt(all.length)];
        int master = site.master();
        int node =
                ONLY != null || number < all.length || random.nextBoolean() ? master : random.nextInt(Site.ALL.size());
        boolean leads =
                site.member(node).toString().equals(site.http(0).get("nodes").text("/leader"));
        System.out.printf(
                "%s: %s on node %s%s%s%n",
                number + 1, fault, node, node == master ? ", the master" : "", leads ? ", the leader" : "");
        work.own.takeLongestGapMs();
        work.stock.takeLongestGapMs();
        grpc.takeLongestGapsMs();
        fault.strike(site, node, random, () -> {
            long wanted = work.stock.count() + 30;
            long ownWanted = work.own.count() + 150;
            Threads.poll(() -> work.stock.count() >= wanted && work.own.count() >= ownWanted, LASTS_UP_TO_MS);
        });
        site.makeWhole();
        awaitProgress(work);
        // The SDK's back-off adds seconds to each fault, so the build waits for it only after the last.
        if (FAULTS > IN_THE_BUILD || number == FAULTS - 1) {
            grpc.awaitProgress();
        }
        System.out.printf(
                "   longest pause: %s ms for Sluice's client, %s ms for RocketMQ's, %s for gRPC%n",
                work.own.takeLongestGapMs(), work.stock.takeLongestGapMs(), grpc.takeLongestGapsMs());
    }

    private static void awaitProgress(Workload work) {
        long own = work.own.count() + 20;
        long stock = work.stock.count() + 5;
        await("both kinds of client send")
                .atMost(Site.PATIENCE)
                .until(() -> work.own.count() >= own && work.stock.count() >= stock);
    }

    private static List<Stored> readAll(Site site) {
        List<Stored> log = new ArrayList<>();
        for (int queue = 0; queue < Workload.QUEUES; queue++) {
            log.addAll(site.stored(Workload.TOPIC, queue));
        }
        return log;
    }

    private static List<String> checksums(Site site, int node) throws IOException {
        List<String> checksums = new ArrayList<>();
        for (Path segment : site.segments(node)) {
            checksums.add(segment.getFileName() + " " + Arrays.hashCode(Files.readAllBytes(segment)));
        }
        return checksums;
    }
}
