package io.sluice.store.log;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.store.format.Prepared;
import io.sluice.store.state.GroupQueue;
import io.sluice.store.state.Mutation;
import io.sluice.store.state.RecallMutation;
import io.sluice.testing.Batches;
import io.sluice.wire.batch.Batch;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What the writer refuses. The last that fits and the first that does not come in one group, with one sync. */
class LogLimitsTest {
    private static final InetSocketAddress SENDER = new InetSocketAddress(InetAddress.getLoopbackAddress(), 4711);

    private final LogRig rig = new LogRig(1);

    @BeforeEach
    void open() throws IOException {
        rig.segmentBytes = Integer.MAX_VALUE;
        rig.open();
    }

    @AfterEach
    void close() throws IOException {
        rig.log.close();
    }

    @Test
    void offsets() {
        for (int group = 1; group < 1_000_000; group++) {
            new Mutation.CommitOffsets(Map.of(key(group), 0L), true).applyTo(rig.log.state(), new Mutation.Time(0, 0));
        }

        assertOnlyFirstFits(
                new Write.Update(commit(1, 1_000_000)), new Write.Update(commit(1_000_001)), "1000000 offsets");
        assertThat(rig.update(new Mutation.CommitOffsets(Map.of(key(1), 7L), false))
                        .failure())
                .isNull();
    }

    @Test
    void recalls() {
        IntStream.range(1, 200_000).forEach(number -> recall(number).applyTo(rig.log.state(), new Mutation.Time(0, 0)));

        assertOnlyFirstFits(new Write.Update(recall(200_000)), new Write.Update(recall(200_001)), "200000 recalls");
        rig.update(new Mutation.DropTopic(recall(1).topicId()));
        assertThat(rig.log.state().recalls().count()).isZero();
    }

    @Test
    void undecidedTransactions() {
        Batch message = Batches.of("");
        IntFunction<Write> prepare =
                id -> new Write.Prepare(LogRig.ORDERS, new Prepared(id, "g", 0, 0, message), SENDER);
        rig.writeAll(IntStream.range(1, 100_000).mapToObj(prepare).toList());

        assertOnlyFirstFits(prepare.apply(100_000), prepare.apply(100_001), "100000 undecided");
    }

    private void assertOnlyFirstFits(Write last, Write past, String named) {
        rig.writeAll(List.of(last, past));

        assertThat(last.failure()).isNull();
        assertThat(past.failure()).hasMessageContainingAll("Not stored", named);
    }

    private RecallMutation.Recall recall(int number) {
        return new RecallMutation.Recall(rig.nowMs + 60_000 + number, 1, "id");
    }

    private static Mutation commit(int... groups) {
        return new Mutation.CommitOffsets(
                IntStream.of(groups).boxed().collect(Collectors.toMap(LogLimitsTest::key, group -> 0L)), true);
    }

    private static GroupQueue key(int group) {
        return new GroupQueue(group, LogRig.ORDERS);
    }
}
