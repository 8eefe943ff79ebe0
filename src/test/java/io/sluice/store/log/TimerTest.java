package io.sluice.store.log;

import static io.sluice.store.log.LogRig.ORDERS;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.model.SendFailure;
import io.sluice.store.format.Damage;
import io.sluice.store.format.LogRecord;
import io.sluice.store.format.QueueKey;
import io.sluice.testing.Batches;
import io.sluice.testing.Seeds;
import io.sluice.wire.batch.Sequence;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Timers, and the other things that must outlive their segment. */
class TimerTest {
    private static final RetentionPolicy BRIEF = new RetentionPolicy(Duration.ofSeconds(10), 0, Map.of());
    private static final QueueKey LETTERS = LogRig.PAYMENTS;

    private final Set<String> seen = new TreeSet<>();
    private final LogRig rig = new LogRig(1);

    @Test
    void timersFireInTheOrderOfTheirTimesAcrossSegmentsAndNeverEarly() throws IOException {
        rig.open();
        List<Integer> delays = IntStream.range(1, 400).boxed().collect(Collectors.toList());
        Collections.shuffle(delays, new Random(1));
        long startMs = rig.nowMs;
        delays.forEach(delay -> assertThat(
                        schedule(rig, "%03d".formatted(delay), startMs + delay).firstOffset())
                .isEqualTo(-1));
        rig.maintain(new RetentionPolicy(Duration.ofDays(1), 0, Map.of()));
        rig.reopen();
        assertThat(rig.log.state().timers().pendingIn(ORDERS.topicId())).isEqualTo(399);

        for (int elapsed : List.of(0, 1, 250, 399)) {
            rig.nowMs = startMs + elapsed;
            rig.fire();
            assertThat(rig.bodies(ORDERS)).hasSize(elapsed).isSorted();
        }
        assertThat(rig.log.state().timers().pending()).isZero();
    }

    @Test
    void aClockThatJumpsAheadAndIsPutBackDoesNotHoldUpLaterTimers() throws IOException {
        rig.open();
        long trueMs = rig.nowMs;
        schedule(rig, "next month", trueMs + 2_000_000_000);
        rig.nowMs += 3_000_000_000L;
        rig.fire();

        rig.nowMs = trueMs;
        schedule(rig, "in a second", trueMs + 1000);
        rig.nowMs += 1000;
        rig.fire();

        assertThat(rig.bodies(ORDERS)).containsExactly("next month", "in a second");
    }

    @Test
    void aTimerThatIsAddedWhileARoundIsBeingWrittenIsNotPassedOver() throws IOException {
        rig.open();
        long startMs = rig.nowMs;
        schedule(rig, "picked", startMs + 100);
        rig.nowMs += 100;

        rig.log.timers().fire(queue -> queue, writes -> {
            if (writes.get(0) instanceof Write.Take) {
                rig.nowMs = startMs; // as a clock that is being corrected may
                schedule(rig, "earlier", startMs + 50);
            }
            rig.writeAll(writes);
        });
        rig.nowMs = startMs + 101;
        rig.fire();

        assertThat(rig.bodies(ORDERS)).containsExactly("picked", "earlier");
    }

    @Test
    void aResentDelayedBatchIsStoredOnce() throws IOException {
        rig.open();
        long dueMs = rig.nowMs + 10;
        for (int attempt = 0; attempt < 3; attempt++) {
            Write.Append append = LogRig.append(ORDERS, new Sequence(5, 0, 0, attempt > 0), List.of("a", "b"));
            assertThat(rig.write(append.dueAt(dueMs)).failure()).isNull();
            rig.reopen();
            rig.nowMs += 6;
            rig.fire();
        }

        assertThat(rig.bodies(ORDERS)).containsExactly("a", "b");
    }

    @Test
    void aDamagedTimerIsReportedAndOneOfADeletedTopicIsDroppedAndTheRestFire() throws IOException {
        rig.open();
        schedule(rig, "before", rig.nowMs + 1);
        Write.Append damaged = schedule(rig, "damaged", rig.nowMs + 2);
        rig.write(LogRig.append(LETTERS, Sequence.NONE, List.of("deleted")).dueAt(rig.nowMs + 3));
        schedule(rig, "after", rig.nowMs + 4);
        rig.disk.flipBit(rig.files(".log").get(0), 8 * (damaged.position() + LogRecord.HEADER_BYTES + 25));
        rig.destinations = queue -> queue.equals(ORDERS) ? queue : null;

        rig.nowMs += 4;
        rig.fire();

        assertThat(rig.bodies(ORDERS)).containsExactly("before", "after");
        assertThat(rig.bodies(LETTERS)).isEmpty();
        assertThat(rig.damage).singleElement().asString().contains("a delayed message");
        assertThat(rig.log.state().timers().pending()).isZero();
    }

    @Test
    void aLogThatIsOverItsSizeWithTimersAloneIsNotRewrittenForEver() throws IOException {
        rig.open();
        for (int i = 0; i < 100; i++) {
            schedule(rig, "x".repeat(300), rig.nowMs + 1_000_000);
        }
        List<Path> segments = rig.files(".log");

        rig.maintain(new RetentionPolicy(Duration.ofDays(1), 10_000, Map.of()));

        assertThat(rig.files(".log")).isEqualTo(segments);
    }

    @Test
    void onlyAMessagesOwnPositionFindsIt() throws IOException {
        rig.open();
        Map<Long, String> bodies = new HashMap<>();
        for (int i = 0; i < 30; i++) {
            long position = rig.send(LogRig.QUEUES.get(i % 3), "a" + i, "b" + i).position();
            bodies.putAll(Map.of(position, "a" + i, position + 1, "b" + i));
            schedule(rig, "not yet", rig.nowMs + 1000);
        }
        rig.maintain(new RetentionPolicy(Duration.ofDays(1), 0, Map.of()));

        for (long position = -2; position < rig.log.sizeBytes() + 2; position++) {
            LogRecord batch = rig.log.records().batchWith(position);
            assertThat(batch == null ? null : Batches.bodies(batch.batch()).get((int) (position - batch.position())))
                    .isEqualTo(bodies.get(position));
        }
        assertThat(rig.damage).isEmpty();
    }

    @Test
    void throughPowerCutsAndRetentionEachTimerFiresOnceAndEachHeldMessageStays() {
        Seeds.forEach(600, seed -> new Schedule(seed).run());

        assertThat(seen)
                .contains("WRITE_FAILED", "STORE_FAILED", "timer outlived its segment", "letter outlived its segment");
    }

    private static Write.Append schedule(LogRig rig, String body, long dueMs) {
        return rig.write(LogRig.append(ORDERS, Sequence.NONE, List.of(body)).dueAt(dueMs));
    }

    /** Several lives with faults. What has fired is read after each step that could expire it. */
    private final class Schedule {
        private final Random random;
        private final LogRig log;
        private final boolean fills;
        private final Map<String, Long> dueTimes = new HashMap<>();
        private final Map<String, Long> acknowledged = new HashMap<>();
        private final Set<String> refused = new HashSet<>();
        private final Map<Long, String> fired = new HashMap<>();
        private final Map<Long, String> held = new HashMap<>();
        private final Set<Long> released = new HashSet<>();

        Schedule(long seed) {
            random = new Random(seed);
            fills = random.nextBoolean();
            log = new LogRig(seed);
            log.segmentBytes = 500 + random.nextInt(3000);
        }

        void run() throws IOException {
            for (int life = 0; life < 6; life++) {
                log.open();
                check();
                log.disk.crashAfter(1 + random.nextInt(400));
                log.disk.failSometimes(random.nextInt(3) == 0 ? 0.08 : 0, random.nextInt(4) == 0 ? 0.03 : 0);
                for (int step = 0;
                        step < 60 && !log.disk.hasCrashed() && log.log.writer().stoppedBy() == null;
                        step++) {
                    log.nowMs += random.nextInt(900);
                    if (fills && random.nextInt(30) == 0) {
                        log.disk.leaveFree(random.nextInt(300));
                    }
                    step();
                }
                log.kill();
                log.disk.cutPower();
            }
            log.open();
            check();
            log.nowMs += 100_000;
            log.fire();
            check();
            assertThat(fired.values())
                    .doesNotHaveDuplicates()
                    .containsAll(acknowledged.keySet())
                    .noneMatch(refused::contains);
        }

        private void step() {
            try {
                switch (random.nextInt(10)) {
                    case 0, 1 -> log.fire();
                    case 2, 3 -> {
                        check();
                        log.maintain(BRIEF);
                    }
                    case 4 -> hold();
                    case 5 -> release();
                    default -> addTimer();
                }
            } catch (IOException e) {
                seen.add("a round failed");
            }
        }

        private void addTimer() {
            String body = "timer " + dueTimes.size();
            dueTimes.put(body, log.nowMs + 1 + random.nextInt(random.nextBoolean() ? 2000 : 60_000));
            Write.Append append = schedule(log, body, dueTimes.get(body));
            if (append.failure() == null) {
                acknowledged.put(body, append.position());
                return;
            }
            seen.add(append.failure().code().name());
            if (append.failure().outcome() == SendFailure.Outcome.NOT_STORED) {
                refused.add(body);
            }
        }

        private void hold() {
            String body = "letter " + random.nextInt();
            Write.Append append = log.write(
                    LogRig.append(LETTERS, Sequence.NONE, List.of(body)).heldAs(random.nextInt(3)));
            if (append.failure() == null) {
                held.put(append.firstOffset(), body);
            }
        }

        private void release() throws IOException {
            if (!held.isEmpty() && random.nextBoolean()) {
                long offset = List.copyOf(held.keySet()).get(random.nextInt(held.size()));
                held.remove(offset);
                assertThat(log.release(LETTERS, offset).released()).isOne();
                released.add(offset);
            }
        }

        private void check() throws IOException {
            long firstPosition = log.directory().bases().get(0);
            log.readAll(ORDERS).forEach((offset, body) -> {
                assertThat(dueTimes.get(body)).as("never early").isLessThanOrEqualTo(log.nowMs);
                if (fired.put(offset, body) == null && acknowledged.getOrDefault(body, firstPosition) < firstPosition) {
                    seen.add("timer outlived its segment");
                }
            });
            Map<Long, String> found = log.held(LETTERS);
            assertThat(found.entrySet()).containsAll(held.entrySet());
            assertThat(found.keySet()).noneMatch(released::contains).hasSize((int)
                    log.log.state().held().count());
            if (held.keySet().stream()
                    .anyMatch(offset -> offset < log.range(LETTERS).min())) {
                seen.add("letter outlived its segment");
            }
            // A fault in the middle of cutting off a segment's expired end makes that look like damage.
            assertThat(log.damage).allMatch(damage -> fills || damage.kind() == Damage.Kind.TORN_TAIL);
        }
    }
}
