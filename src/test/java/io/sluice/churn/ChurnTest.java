package io.sluice.churn;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.sluice.churn.Application.Kind;
import io.sluice.testing.Seeds;
import io.sluice.testing.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/**
 * Applications of both kinds join, leave, freeze and die, and brokers restart, while messages flow. The seed chooses
 * the steps, and {@code -Dseed=N} tries others.
 */
@Execution(ExecutionMode.CONCURRENT)
@DisabledOnOs(OS.WINDOWS)
class ChurnTest {
    private static final int QUEUES_A_BROKER = 3;

    private interface Step {
        void run() throws Exception;
    }

    private Random random;
    private TestCluster cluster;
    private Journal journal;
    private Crew crew;
    private Feeder feeder;

    @Test
    @Timeout(value = 6, unit = TimeUnit.MINUTES)
    void nothingIsLostOrOutOfOrderAndAGracefulLeaveRepeatsNothing(@TempDir Path directory) {
        Seeds.forEach(1, seed -> {
            random = new Random(seed);
            journal = new Journal(Files.createFile(directory.resolve("journal")));
            try (TestCluster started = TestCluster.start(directory)) {
                cluster = started;
                String topic = "{'name':'%s','queues':%s}".formatted(Application.TOPIC, QUEUES_A_BROKER);
                cluster.http(0).post("topics", topic).expect(201);
                TestCluster.together(node -> cluster.awaitRoute(node, Application.TOPIC, 0, 1, 2), 0, 1, 2);
                try (Crew hired = new Crew(cluster.namesrvAddresses(), journal);
                        Feeder feeding = new Feeder(cluster.namesrvAddresses(), 3 * QUEUES_A_BROKER)) {
                    crew = hired;
                    feeder = feeding;
                    churn();
                }
            }
        });
    }

    private void churn() throws Exception {
        crew.join(Kind.SLUICE);
        crew.join(Kind.STOCK);
        crew.join(Kind.SLUICE);
        shuffled(
                () -> restart(random.nextInt(3)),
                () -> restart(random.nextInt(3)),
                this::freezeSluice,
                this::freezeStock,
                () -> crew.kill(spare(Kind.SLUICE)),
                () -> crew.kill(spare(Kind.STOCK)),
                () -> crew.leave(spare(Kind.SLUICE)));
        awaitProcessed(Team.SLUICE, Team.SLUICE_ORDERED);

        int calmFrom = feeder.rounds();
        shuffled(
                () -> crew.join(Kind.SLUICE),
                () -> crew.leave(spare(Kind.SLUICE)),
                () -> crew.leave(spare(Kind.SLUICE)),
                () -> crew.leave(spare(Kind.SLUICE)),
                () -> crew.leave(spare(Kind.STOCK)));
        feeder.finish();
        awaitProcessed(Team.values());
        for (Crew.Member member : crew.of(Kind.SLUICE)) {
            crew.leave(member);
        }

        for (Team team : Team.values()) {
            if (team.ordered) {
                assertNoneOvertook(team);
            }
            if (team.takesStock) {
                assertThat(journal.of(team).stream().map(line -> line.member().split("-")[0]))
                        .as("the kinds that worked for %s", team)
                        .contains(Kind.SLUICE.name(), Kind.STOCK.name());
            } else {
                assertThat(journal.notesOf(team).stream().filter(note -> note.number() >= calmFrom))
                        .as("what %s processed while members only joined and left", team)
                        .doesNotHaveDuplicates();
            }
        }
    }

    private void shuffled(Step... steps) throws Exception {
        List<Step> order = new ArrayList<>(List.of(steps));
        Collections.shuffle(order, random);
        for (Step step : order) {
            // Short gaps begin one rebalance in the middle of another.
            feeder.awaitRounds(random.nextInt(15));
            step.run();
        }
    }

    private void restart(int node) {
        cluster.node(node).restart();
    }

    /** Until the others have taken its queues. It wakes with messages that are no longer its own. */
    private void freezeSluice() throws Exception {
        Crew.Member member = spare(Kind.SLUICE);
        crew.signal("STOP", member);
        feeder.awaitRounds(2);
        awaitProcessed(Team.SLUICE, Team.SLUICE_ORDERED);
        crew.signal("CONT", member);
    }

    /** While another joins, so that it wakes with queues that it should have given up. */
    private void freezeStock() throws Exception {
        Crew.Member member = pick(Kind.STOCK);
        crew.signal("STOP", member);
        crew.join(Kind.SLUICE);
        feeder.awaitRounds(20);
        crew.signal("CONT", member);
    }

    /** A member that is not the last of its kind. */
    private Crew.Member spare(Kind kind) throws IOException {
        if (crew.of(kind).size() < 2) {
            crew.join(kind);
            feeder.awaitRounds(random.nextInt(15));
        }
        return pick(kind);
    }

    private Crew.Member pick(Kind kind) {
        return crew.of(kind).get(random.nextInt(crew.of(kind).size()));
    }

    /** All that has been sent so far. The patience covers the minute for which a dead member's queue locks last. */
    private void awaitProcessed(Team... teams) {
        List<Note> sent = feeder.notes(0, feeder.rounds());
        for (Team team : teams) {
            await().atMost(Duration.ofMinutes(2))
                    .pollInterval(Duration.ofMillis(200))
                    .untilAsserted(() -> {
                        Set<Note> processed = Set.copyOf(journal.notesOf(team));
                        assertThat(sent.stream()
                                        .filter(note -> !processed.contains(note))
                                        .limit(20))
                                .as("what %s has not processed", team)
                                .isEmpty();
                    });
        }
    }

    /** A message may come again, but never before the one ahead of it has been processed. */
    private void assertNoneOvertook(Team team) throws IOException {
        Map<Integer, Integer> next = new HashMap<>();
        for (Journal.Line line : journal.of(team)) {
            Note note = line.note();
            assertThat(note.number()).as("%s", line).isLessThanOrEqualTo(next.getOrDefault(note.queue(), 0));
            next.merge(note.queue(), note.number() + 1, Math::max);
        }
    }
}
