package io.sluice.store.log;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.store.format.Prepared;
import io.sluice.store.state.HalfMessage;
import io.sluice.store.state.TransactionMutation;
import io.sluice.testing.Batches;
import io.sluice.wire.batch.Sequence;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Transactions in the log, through crashes and retention. */
class TransactionLogTest {
    private static final InetSocketAddress SENDER = new InetSocketAddress(InetAddress.getLoopbackAddress(), 4711);

    @Test
    void ofOutcomesThatArriveTogetherOnlyTheFirstCounts() throws IOException {
        LogRig rig = new LogRig(1).open();
        rig.writeAll(List.of(prepare(1), prepare(1), prepare(2)));
        List<Write> outcomes =
                List.of(commit(1), commit(1), rollBack(1), rollBack(2), commit(2), prepare(1), commit(3));

        rig.writeAll(outcomes);

        assertThat(outcomes).map(Write::isPassedOver).containsExactly(false, true, true, false, true, true, true);
        assertThat(rig.bodies(LogRig.ORDERS)).containsExactly("m1");
        assertThat(rig.log.state().transactions().count()).isZero();
    }

    @Test
    void aHalfMessageOutlivesItsSegmentWithItsAgeAndItsChecks() throws IOException {
        LogRig rig = new LogRig(1).open();
        long preparedAtMs = rig.nowMs;
        rig.writeAll(List.of(prepare(1), prepare(2), rollBack(2)));
        rig.update(new TransactionMutation.Checked(List.of(1L)));
        Path first = rig.files(".log").get(0);

        for (int round = 0; round < 5; round++) {
            IntStream.range(0, 20).forEach(i -> rig.send(LogRig.PAYMENTS, "filler"));
            rig.nowMs += Duration.ofDays(2).toMillis();
            rig.maintain(new RetentionPolicy(Duration.ofDays(1), 0, Map.of()));
            rig.kill();
            rig.open();
        }

        HalfMessage kept = rig.log.state().transactions().find(1);
        assertThat(rig.files(".log")).doesNotContain(first);
        assertThat(kept.checks()).isEqualTo(1);
        assertThat(kept.subject().preparedAtMs()).isEqualTo(preparedAtMs);
        assertThat(Batches.bodies(rig.log.records().prepared(1).prepared().batch()))
                .containsExactly("m1");
        assertThat(rig.write(commit(2)).isPassedOver()).isTrue();
    }

    @Test
    void aCrashAtAnyStepLeavesEachEitherPendingOrDeliveredOnce() throws IOException {
        List<Long> ids = LongStream.rangeClosed(1, 12).boxed().toList();
        for (int steps = 0; steps < 40; steps++) {
            LogRig rig = new LogRig(steps).open();
            ids.forEach(id -> rig.write(prepare(id)));
            rig.disk.crashAfter(steps);
            ids.forEach(id -> rig.write(commit(id)));
            rig.kill();

            rig.open();
            ids.forEach(id -> rig.write(commit(id)));

            assertThat(rig.bodies(LogRig.ORDERS))
                    .as("after %s steps", steps)
                    .isEqualTo(ids.stream().map(id -> "m" + id).toList());
        }
    }

    private static Write prepare(long id) {
        return new Write.Prepare(
                LogRig.ORDERS, new Prepared(id, "checkout", 0, 0, Batches.of(List.of("m" + id))), SENDER);
    }

    private static Write commit(long id) {
        return LogRig.append(LogRig.ORDERS, Sequence.NONE, List.of("m" + id)).committing(id);
    }

    private static Write rollBack(long id) {
        return new Write.Update(new TransactionMutation.RollBack(id));
    }
}
