package io.sluice.store.log;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.model.SendFailure;
import io.sluice.store.archive.FolderStore;
import io.sluice.store.format.Damage;
import io.sluice.store.format.QueueKey;
import io.sluice.store.state.GroupQueue;
import io.sluice.store.state.Mutation;
import io.sluice.testing.Seeds;
import io.sluice.wire.batch.Sequence;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Runs the log through several lives, each with its own faults and ended by a crash at any step, recovery included.
 * After each, what is there is compared with what senders were told.
 */
class PowerCutTest {
    private static final int LIVES = 5;
    private static final Duration RETENTION = Duration.ofSeconds(20);
    private static final GroupQueue BILLING = new GroupQueue(7, LogRig.ORDERS);

    private final Set<String> seen = new TreeSet<>();

    @Test
    void acknowledgedMessagesSurvivePowerCutsInOrder() {
        Seeds.forEach(3000, seed -> new Schedule(seed, true, Kept.NOWHERE).run());

        assertThat(seen)
                .as("the schedules reach every case")
                .contains("DISK_FULL", "WRITE_FAILED", "STORE_FAILED", "torn tail", "duplicate", "expired", "no start")
                .contains("pipelined");
    }

    @Test
    void withAsyncFlushTheySurviveTheProcessAndOnceSyncedTheMachine() {
        Seeds.forEach(1500, seed -> new Schedule(seed, false, Kept.NOWHERE).run());

        assertThat(seen).contains("torn tail", "lost unsynced");
    }

    @ParameterizedTest
    @CsvSource({"FOLDER, true", "FOLDER, false", "SHARED, true", "SHARED, false"})
    void anArchivedTopicLosesNothingAndLeavesNoObjectBehind(Kept kept, boolean syncBeforeAck) {
        Seeds.forEach(Integer.getInteger("schedules", 150), seed -> new Schedule(seed, syncBeforeAck, kept).run());

        assertThat(seen).contains("archived", "expired", "archive failed", "left behind");
        assertThat(seen.contains("late upload")).isEqualTo(kept == Kept.SHARED);
    }

    /** Where the topic of ORDERS goes when its segments do. */
    enum Kept {
        NOWHERE,
        FOLDER,
        /** In a store that fails, and lets uploads that timed out land later. */
        SHARED
    }

    private record Stored(QueueKey queue, long offset, String body, long timeMs) {}

    private record Sent(Write.Append append, Sequence sequence, List<String> bodies) {}

    private final class Schedule {
        private final Random random;
        private final LogRig rig;
        private final Kept kept;
        private final MemoryStore store;
        private final RetentionPolicy policy;

        private final List<Stored> durable = new ArrayList<>();
        private final List<Stored> unsynced = new ArrayList<>();
        private final Set<String> refused = new HashSet<>();
        private final Set<String> attempted = new HashSet<>();
        private final Map<String, Long> firstSentAtMs = new HashMap<>();

        /** The numbered producer has one batch in flight, and resends it until it is acknowledged. */
        private Sent unanswered;

        private long producerId = 1;
        private long nextNumber;
        private int nextBody;

        /** The last offset that is certainly committed, and those tried since. */
        private final Set<Long> possibleOffsets = new HashSet<>();

        Schedule(long seed, boolean syncBeforeAck, Kept kept) {
            random = new Random(seed);
            rig = new LogRig(seed);
            this.kept = kept;
            store = new MemoryStore(seed, rig.disk::hasCrashed);
            rig.shared = kept == Kept.SHARED ? store : null;
            policy = kept == Kept.NOWHERE
                    ? new RetentionPolicy(RETENTION, 0, Map.of())
                    : new RetentionPolicy(
                            RETENTION.dividedBy(5), 0, Map.of(LogRig.ORDERS.topicId(), RetentionPolicy.UNLIMITED));
            rig.syncBeforeAck = syncBeforeAck;
            rig.segmentBytes = 500 + random.nextInt(4000);
            rig.indexBytes = 600 + random.nextInt(4000);
            rig.reserveBytes = random.nextBoolean() ? 0 : 600;
            possibleOffsets.add(null);
        }

        void run() throws IOException {
            for (int life = 0; life < LIVES; life++) {
                live();
                rig.kill();
                if (random.nextInt(3) > 0) {
                    cutPower();
                }
                if (life == LIVES - 1 || random.nextBoolean()) {
                    store.failures = 0;
                    rig.open();
                    check();
                    rig.kill();
                }
            }
            if (kept != Kept.NOWHERE) {
                checkSweep();
            }
        }

        private void checkSweep() throws IOException {
            rig.open();
            store.landStalledUploads();
            if (objects() > rig.log.archiveStatus().objects()) {
                seen.add("left behind");
            }
            rig.maintain(policy);
            assertThat(rig.log.archiveStatus().failure()).isNull();
            assertThat(objects()).isEqualTo(rig.log.archiveStatus().objects());
            if (objects() > 0) {
                seen.add("archived");
            }
            check();
        }

        private long objects() throws IOException {
            return store.objects.size()
                    + rig.disk
                            .list(FolderStore.in(rig.disk, LogRig.DIRECTORY).path())
                            .size();
        }

        private void live() {
            rig.disk.crashAfter(1 + random.nextInt(kept == Kept.NOWHERE ? 120 : 240));
            store.failures = kept == Kept.SHARED && random.nextBoolean() ? 0.3 : 0;
            rig.disk.failSometimes(random.nextInt(3) == 0 ? 0.08 : 0, random.nextInt(3) == 0 ? 0.04 : 0);
            if (random.nextInt(4) == 0) {
                rig.disk.leaveFree(random.nextInt(4000));
            }
            try {
                rig.open();
            } catch (IOException e) {
                seen.add("no start");
                return;
            }
            for (int step = 0; step < 40 && !rig.disk.hasCrashed(); step++) {
                rig.nowMs += random.nextInt(700);
                step();
            }
        }

        private void step() {
            switch (random.nextInt(10)) {
                case 0 -> rig.log.writer().mark();
                case 1 -> sync();
                case 2 -> commitOffset();
                case 3 -> maintain();
                default -> sendGroup();
            }
        }

        private void sync() {
            rig.log.writer().sync();
            if (rig.log.writer().stoppedBy() == null) {
                durable.addAll(unsynced);
                unsynced.clear();
            }
        }

        private void maintain() {
            try {
                rig.maintain(policy);
                if (rig.log.archiveStatus().failure() != null) {
                    seen.add("archive failed");
                } else if (store.landStalledUploads()) {
                    seen.add("late upload");
                }
            } catch (IOException e) {
                seen.add("no maintenance");
            }
        }

        private void commitOffset() {
            long offset = nextBody++;
            SendFailure failure = rig.update(new Mutation.CommitOffsets(Map.of(BILLING, offset), false))
                    .failure();
            if (failure == null && rig.syncBeforeAck) {
                possibleOffsets.clear();
            }
            if (failure == null || failure.outcome() == SendFailure.Outcome.UNKNOWN) {
                possibleOffsets.add(offset);
            }
        }

        private void sendGroup() {
            List<Sent> group = new ArrayList<>();
            for (int left = random.nextInt(4); left > 0; left--) {
                QueueKey queue = LogRig.QUEUES.get(random.nextInt(2));
                group.add(sent(queue, Sequence.NONE, newBodies()));
            }
            if (unanswered == null) {
                unanswered = sent(LogRig.PAYMENTS, new Sequence(producerId, nextNumber++, 0, false), newBodies());
            }
            for (int copies = 1 + random.nextInt(2); copies > 0; copies--) {
                group.add(
                        random.nextInt(group.size() + 1),
                        sent(LogRig.PAYMENTS, unanswered.sequence(), unanswered.bodies()));
            }
            for (Sent each : group) {
                rig.log.writer().add(each.append());
                runStages();
            }
            rig.log.writer().commit();
            group.forEach(this::note);
        }

        /** Each may run at any moment, so that several groups are in flight when something fails. */
        private void runStages() {
            LogWriter writer = rig.log.writer();
            for (Runnable stage : List.<Runnable>of(writer::flush, writer::awaitDurable, writer::applyDurable)) {
                if (random.nextInt(3) == 0) {
                    stage.run();
                }
            }
            if (writer.begunGroups() - writer.settledGroups() > 2) {
                seen.add("pipelined");
            }
        }

        private Sent sent(QueueKey queue, Sequence sequence, List<String> bodies) {
            return new Sent(LogRig.append(queue, sequence, bodies), sequence, bodies);
        }

        private List<String> newBodies() {
            List<String> bodies = IntStream.range(0, 1 + random.nextInt(3))
                    .mapToObj(i -> "%06d".formatted(nextBody++) + "x".repeat(random.nextInt(120)))
                    .toList();
            attempted.addAll(bodies);
            bodies.forEach(body -> firstSentAtMs.put(body, rig.nowMs));
            return bodies;
        }

        private void note(Sent sent) {
            Write.Append append = sent.append();
            if (append.failure() != null) {
                seen.add(append.failure().code().name());
                if (random.nextInt(8) == 0) { // before a later sync can cover up what the failure left behind
                    rig.disk.crashAfter(0);
                }
                if (append.failure().outcome() == SendFailure.Outcome.NOT_STORED
                        && !sent.sequence().isIdempotent()) {
                    refused.addAll(sent.bodies());
                }
                return;
            }
            if (append.position() < 0) {
                seen.add("duplicate");
            }
            long offset = append.firstOffset();
            for (String body : sent.bodies()) {
                (rig.syncBeforeAck ? durable : unsynced)
                        .add(new Stored(append.queue(), offset++, body, firstSentAtMs.get(body)));
            }
            unanswered = sent.sequence().isIdempotent() ? null : unanswered;
        }

        private void cutPower() {
            rig.disk.cutPower();
            if (!unsynced.isEmpty()) {
                seen.add("lost unsynced");
            }
            unsynced.clear();
            if (!rig.syncBeforeAck) { // its sequence may have gone back, and a real producer would start again
                producerId++;
                nextNumber = 0;
                unanswered = null;
            }
        }

        private void check() throws IOException {
            Map<QueueKey, NavigableMap<Long, String>> found = new HashMap<>();
            for (QueueKey queue : LogRig.QUEUES) {
                found.put(queue, rig.readAll(queue));
                checkOrder(found.get(queue));
            }
            durable.addAll(unsynced);
            unsynced.clear();
            for (Stored stored : durable) {
                String body = found.get(stored.queue()).get(stored.offset());
                if (body == null
                        && stored.timeMs()
                                < rig.nowMs - policy.maxAgeMsOf(stored.queue().topicId())) {
                    seen.add("expired");
                } else {
                    assertThat(body).as("%s", stored).isEqualTo(stored.body());
                }
                assertThat(rig.range(stored.queue()).max()).isGreaterThan(stored.offset());
            }
            // What a consumer could now see must stay too, even if nobody was told of it.
            durable.clear();
            found.forEach((queue, messages) -> messages.forEach(
                    (offset, body) -> durable.add(new Stored(queue, offset, body, firstSentAtMs.get(body)))));

            assertThat(possibleOffsets).contains(rig.log.state().offsets().find(BILLING));
            assertThat(rig.damage).allMatch(damage -> damage.kind() == Damage.Kind.TORN_TAIL);
            if (!rig.damage.isEmpty()) {
                seen.add("torn tail");
            }
        }

        private void checkOrder(NavigableMap<Long, String> messages) {
            List<String> bodies = List.copyOf(messages.values());
            assertThat(bodies)
                    .isSorted()
                    .doesNotHaveDuplicates()
                    .allMatch(attempted::contains)
                    .noneMatch(refused::contains);
            if (!messages.isEmpty()) {
                assertThat(messages.lastKey() - messages.firstKey() + 1)
                        .as("no holes")
                        .isEqualTo(messages.size());
            }
        }
    }
}
