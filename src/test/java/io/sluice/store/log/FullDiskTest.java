package io.sluice.store.log;

import static io.sluice.store.log.LogRig.ORDERS;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.store.format.Prepared;
import io.sluice.testing.Batches;
import io.sluice.testing.Seeds;
import io.sluice.wire.batch.Batch;
import io.sluice.wire.batch.Sequence;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The log keeps the room to finish what it has accepted, and frees a disk that has filled all the same. */
class FullDiskTest {
    private static final long MINUTE_MS = 60_000;
    private static final long DAY_MS = Duration.ofDays(1).toMillis();
    private static final RetentionPolicy AN_HOUR = new RetentionPolicy(Duration.ofHours(1), 0, Map.of());
    private static final String PADDING = " ".repeat(2000);

    @Test
    void everyDelayedMessageThatIsAcceptedFiresOnTime() throws IOException {
        LogRig rig = rig(1, 100_000);
        rig.reserveBytes = 200_000;
        rig.open().disk.leaveFree(2_000_000);
        long dueMs = rig.nowMs + MINUTE_MS;
        List<String> accepted = new ArrayList<>();
        Write.Append last;
        while ((last = delay(rig, "m" + accepted.size(), dueMs)).failure() == null) {
            accepted.add("m" + accepted.size());
            rig.nowMs += 10;
        }
        assertThat(last.failure()).hasMessageContainingAll("the disk is full", "for the delayed messages");

        rig.nowMs = dueMs;
        rig.fire();

        assertThat(accepted).hasSizeGreaterThan(350);
        assertThat(rig.bodies(ORDERS)).map(String::strip).isEqualTo(accepted);
    }

    @Test
    void aTransactionThatIsAcceptedCanBeCommittedWhenSendsHaveFilledTheDisk() throws IOException {
        LogRig rig = rig(1, 1_000_000);
        rig.open().disk.leaveFree(100_000);
        Batch batch = Batches.of(PADDING.repeat(5));
        rig.write(new Write.Prepare(ORDERS, new Prepared(7, "checkout", 0, 0, batch), LogRig.SENDER));
        while (rig.send(LogRig.PAYMENTS, PADDING).failure() == null) {
            rig.nowMs += 30;
        }

        Write commit = new Write.Append(ORDERS, Sequence.NONE, batch, LogRig.SENDER)
                .dueAt(rig.nowMs + 1)
                .committing(7);
        assertThat(rig.write(commit).failure()).isNull();
        rig.nowMs++;
        rig.fire();

        assertThat(rig.bodies(ORDERS)).hasSize(1);
    }

    @Test
    void theRoomOfTimersThatHaveFiredComesBackWithoutWaitingForTheRetention() throws IOException {
        LogRig rig = rig(1, 50_000).open();
        delay(rig, "far", rig.nowMs + DAY_MS);
        IntStream.range(0, 200).forEach(i -> delay(rig, "m" + i, rig.nowMs + MINUTE_MS));
        rig.nowMs += MINUTE_MS;
        rig.fire();
        long beforeBytes = rig.log.sizeBytes();

        rig.maintain(AN_HOUR);

        assertThat(rig.log.sizeBytes()).isLessThan(beforeBytes * 6 / 10);
        assertThat(rig.bodies(ORDERS)).hasSize(200);
        assertThat(rig.log.state().timers().pending()).isOne();
    }

    /** As version 0.1.0 could leave a disk, and as another program can: it is full halfway through the firing. */
    @Test
    void aDiskWithNoRoomAtAllRecoversAndLosesNothing() {
        Seeds.forEach(30, seed -> {
            Random random = new Random(seed);
            LogRig rig = rig(seed, 10_000 + random.nextInt(100_000));
            rig.syncBeforeAck = random.nextBoolean();
            rig.open();
            Set<String> unseen = fill(rig, random);

            for (int minute = 0; minute < 200; minute += 5) {
                runOnce(rig, unseen);
                // A disk with no room cannot record the running time, so each restart puts the expiry off.
                if (minute < 30 && random.nextInt(4) == 0) {
                    rig.reopen();
                }
                rig.nowMs += 5 * MINUTE_MS;
            }

            assertThat(unseen).allMatch(body -> body.startsWith("far"));
            assertThat(rig.send(LogRig.QUEUES.get(1), PADDING).failure()).isNull();
            rig.nowMs += DAY_MS;
            runOnce(rig, unseen);
            assertThat(unseen).isEmpty();
            assertThat(rig.held(LogRig.PAYMENTS).values()).containsExactly("letter");
            assertThat(rig.log.records().prepared(7)).isNotNull();
            assertThat(rig.damage).isEmpty();
        });
    }

    /** Returns the bodies that are still to fire. */
    private static Set<String> fill(LogRig rig, Random random) throws IOException {
        Set<String> unseen = new HashSet<>();
        boolean isMixed = random.nextBoolean();
        int letterAt = random.nextBoolean() ? 0 : 99;
        rig.write(new Write.Prepare(ORDERS, new Prepared(7, "checkout", 0, 0, Batches.of("")), LogRig.SENDER));
        for (int i = 0; i < 100; i++) {
            if (i == letterAt) {
                rig.write(LogRig.append(LogRig.PAYMENTS, Sequence.NONE, List.of("letter"))
                        .heldAs(1));
            }
            boolean isFar = random.nextInt(20) == 0;
            String body = (isFar ? "far " : "near ") + i;
            delay(rig, body, rig.nowMs + (isFar ? DAY_MS : 1 + (isMixed ? random.nextInt(100) : i)));
            unseen.add(body);
        }
        if (random.nextBoolean()) {
            rig.maintain(AN_HOUR);
        }
        rig.nowMs += 85;
        rig.fire();
        rig.maintain(AN_HOUR);
        rig.disk.leaveFree(0);
        rig.nowMs += 15;
        return unseen;
    }

    /** Fires and tidies as far as the disk allows, and checks that no message comes twice. */
    private static void runOnce(LogRig rig, Set<String> unseen) throws IOException {
        for (Retention.Job job : List.<Retention.Job>of(rig::fire, () -> rig.maintain(AN_HOUR))) {
            try {
                job.run();
            } catch (IOException noRoom) {
                assertThat(noRoom).hasMessageContaining("No space left");
            }
            List<String> bodies = rig.bodies(ORDERS).stream().map(String::strip).toList();
            assertThat(bodies).doesNotHaveDuplicates();
            bodies.forEach(unseen::remove);
        }
    }

    private static LogRig rig(long seed, int segmentBytes) {
        LogRig rig = new LogRig(seed);
        rig.segmentBytes = segmentBytes;
        return rig;
    }

    private static Write.Append delay(LogRig rig, String body, long dueMs) {
        return rig.write(
                LogRig.append(ORDERS, Sequence.NONE, List.of(body + PADDING)).dueAt(dueMs));
    }
}
