package io.sluice.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.sluice.cli.Launched;
import io.sluice.testing.Http;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** Something that goes wrong with one node, or with all. Whatever it has killed is started again afterwards. */
enum Fault {
    PARTITION,
    WIPE,
    /** SIGTERM and a new start for each node, in a random order. No send may fail. */
    ROLLING_RESTART,
    KILL,
    FREEZE,
    TERMINATE,
    FLIP_A_BIT,
    KILL_ALL,
    ONE_WAY_PARTITION,
    SHORTEN_THE_LOG,
    FILL_THE_DISK,
    HAND_OVER,
    CHANGE_VOTERS,
    /** Another node is frozen until it is behind, and wakes as this one dies: a stale candidate. */
    KILL_WHILE_ONE_LAGS;

    /** A rolling restart takes as long as several other faults. */
    private static final int ROLLS_ONE_IN = 25;

    static Fault pick(Random random) {
        List<Fault> others =
                Stream.of(values()).filter(fault -> fault != ROLLING_RESTART).toList();
        return random.nextInt(ROLLS_ONE_IN) == 0 ? ROLLING_RESTART : others.get(random.nextInt(others.size()));
    }

    /** {@code broker} is the one that is damaged or handed over. {@code meanwhile} runs while it lasts. */
    void strike(Site site, int node, String broker, Random random, Runnable meanwhile)
            throws IOException, InterruptedException {
        Launched victim = site.node(node);
        Launched another = site.node((node + 1) % Site.ALL.size());
        switch (this) {
            case KILL, WIPE, FLIP_A_BIT, SHORTEN_THE_LOG -> victim.close();
            case KILL_ALL -> Site.ALL.forEach(each -> site.node(each).process().destroyForcibly());
            case TERMINATE -> victim.signal("TERM");
            case FREEZE -> victim.signal("STOP");
            case PARTITION -> site.network.isolate(node);
            case ONE_WAY_PARTITION -> site.network.cutOneWay(node, random.nextBoolean());
            case FILL_THE_DISK -> limitFiles(victim, "1");
            case HAND_OVER -> handOver(site, node, broker, "{}");
            case ROLLING_RESTART -> restartInTurn(site, random);
            case CHANGE_VOTERS -> vote(site, node, false);
            case KILL_WHILE_ONE_LAGS -> another.signal("STOP");
        }
        if (this != KILL_ALL && this != ROLLING_RESTART) {
            meanwhile.run();
        }
        switch (this) {
            case KILL, ROLLING_RESTART -> {}
            case HAND_OVER ->
                handOver(site, node, broker, "{'to':'" + site.member(Site.BROKERS.indexOf(broker)) + "'}");
            case KILL_ALL -> Site.ALL.forEach(each -> site.node(each).close());
            case TERMINATE -> site.awaitExit(node);
            case WIPE -> wipe(site.data(node));
            case FLIP_A_BIT, SHORTEN_THE_LOG -> damage(site.segments(node, broker), random);
            case FREEZE -> victim.signal("CONT");
            case PARTITION, ONE_WAY_PARTITION -> site.network.heal();
            case FILL_THE_DISK -> {
                limitFiles(victim, "unlimited");
                site.allowToStop(node);
            }
            case CHANGE_VOTERS -> await().atMost(Site.PATIENCE).until(() -> vote(site, node, true) == 200);
            case KILL_WHILE_ONE_LAGS -> {
                victim.close();
                another.signal("CONT");
                meanwhile.run();
            }
        }
    }

    private static void restartInTurn(Site site, Random random) throws IOException, InterruptedException {
        List<Integer> order = new ArrayList<>(Site.ALL);
        Collections.shuffle(order, random);
        for (int node : order) {
            site.restart(node);
        }
    }

    /** A master that is just returning to its own node can make it fail once, or can get there first. */
    private static void handOver(Site site, int node, String broker, String body) {
        await().atMost(Site.PATIENCE).untilAsserted(() -> {
            Http.Answer answer = site.http(node).post("brokers/" + broker + "/handover", body);
            if (!answer.response().body().contains("is the master already")) {
                answer.expect(200);
            }
        });
    }

    private void damage(List<Path> segments, Random random) throws IOException {
        Path last = segments.get(segments.size() - 1);
        byte[] bytes = Files.readAllBytes(last);
        if (bytes.length > 0 && this == FLIP_A_BIT) {
            bytes[random.nextInt(bytes.length)] ^= (byte) (1 << random.nextInt(Byte.SIZE));
        }
        Files.write(last, this == FLIP_A_BIT ? bytes : Arrays.copyOf(bytes, random.nextInt(bytes.length + 1)));
    }

    private static void wipe(Path directory) throws IOException {
        try (Stream<Path> files = Files.walk(directory)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        }
    }

    /** Filling a real disk would need a mount. A limit on the size of its files fails the process's writes likewise. */
    private static void limitFiles(Launched victim, String bytes) throws IOException, InterruptedException {
        String pid = Long.toString(victim.process().pid());
        int exit = new ProcessBuilder("prlimit", "--pid", pid, "--fsize=" + bytes + ":unlimited")
                .start()
                .waitFor();
        assertThat(exit == 0 || !victim.process().isAlive())
                .as("prlimit worked")
                .isTrue();
    }

    private static int vote(Site site, int node, boolean votes) {
        return site.http(node)
                .call("PATCH", "nodes/" + site.member(node), "{'votes':" + votes + "}")
                .status();
    }
}
