package io.sluice.store.log;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.heap.HeapLimit;
import io.sluice.store.format.Owner;
import io.sluice.store.format.Prepared;
import io.sluice.store.format.QueueKey;
import io.sluice.store.state.GroupQueue;
import io.sluice.store.state.LockTable;
import io.sluice.store.state.Mutation;
import io.sluice.store.state.RecallMutation;
import io.sluice.store.state.TransactionMutation;
import io.sluice.testing.Batches;
import io.sluice.wire.batch.Sequence;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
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
        int max = HeapLimit.OFFSETS.max();
        for (int group = 1; group < max; group++) {
            new Mutation.CommitOffsets(Map.of(key(group), 0L), true).applyTo(rig.log.state(), new Mutation.Time(0, 0));
        }

        assertOnlyFirstFits(
                new Write.Update(commit(1, max)), new Write.Update(commit(max + 1)), HeapLimit.OFFSETS.describe());
        assertThat(rig.update(new Mutation.CommitOffsets(Map.of(key(1), 7L), false))
                        .failure())
                .isNull();
    }

    @Test
    void queues() {
        int max = HeapLimit.QUEUES.max();
        IntStream.range(1, max).forEach(topic -> rig.log.state().queues().extendTo(new QueueKey(topic, 0), 1));

        assertOnlyFirstFits(sendTo(new QueueKey(max, 0)), sendTo(new QueueKey(max, 1)), HeapLimit.QUEUES.describe());

        assertThat(rig.write(sendTo(LogRig.ORDERS)).failure()).isNull();
        assertThat(rig.write(sendTo(new QueueKey(max, 1)).heldAs(1)).failure()).isNull();
    }

    @Test
    void locks() {
        int max = HeapLimit.LOCKS.max();
        List<GroupQueue> all =
                IntStream.range(0, max + 1).mapToObj(LogLimitsTest::key).toList();
        LockTable locks = rig.log.state().locks();

        rig.writeAll(List.of(lock(all.subList(0, max - 1), "first"), lock(all.subList(max - 1, max + 1), "first")));
        assertThat(locks.isHeldBy(key(max - 1), "first")).isTrue();
        assertThat(locks.isHeldBy(key(max), "first")).isFalse();

        rig.nowMs += 60_000;
        rig.write(lock(List.of(key(max)), "second"));
        assertThat(locks.isHeldBy(key(max), "second")).isFalse();
        rig.nowMs++;
        rig.write(lock(List.of(key(max)), "second"));
        assertThat(locks.isHeldBy(key(max), "second")).isTrue();
    }

    @Test
    void whatANodeWithMoreHeapAcceptedIsLoadedWhole() throws IOException {
        List<GroupQueue> all = IntStream.range(0, HeapLimit.LOCKS.ceiling())
                .mapToObj(LogLimitsTest::key)
                .toList();
        new Mutation.ChangeLocks(all, "first", true)
                .applyTo(rig.log.state(), new Mutation.Time(0, rig.log.clock().runningMs()));
        rig.write(new Write.Roll());

        rig.reopen();

        assertThat(all).allMatch(queue -> rig.log.state().locks().isHeldBy(queue, "first"));
    }

    @Test
    void recalls() {
        int half = HeapLimit.RECALLS.max() / 2;
        IntStream.range(1, half)
                .forEach(number -> recall("greedy", number).applyTo(rig.log.state(), new Mutation.Time(0, 0)));

        assertOnlyFirstFits(
                new Write.Update(recall("greedy", half)),
                new Write.Update(recall("greedy", half + 1)),
                HeapLimit.RECALLS.describe());

        assertThat(rig.update(recall("other", half + 1)).failure()).isNull();
        rig.update(new Mutation.DropTopic(LogRig.ORDERS.topicId()));
        assertThat(rig.log.state().recalls().hasAnyBefore(Long.MAX_VALUE)).isFalse();
        assertThat(rig.update(recall("greedy", half + 1)).failure()).isNull();
    }

    @Test
    void pendingTransactions() throws IOException {
        int half = HeapLimit.TRANSACTIONS.max() / 2;
        rig.writeAll(
                IntStream.range(1, half).mapToObj(id -> prepare("greedy", id)).toList());
        rig.write(new Write.Roll());
        rig.reopen();

        assertOnlyFirstFits(prepare("greedy", half), prepare("greedy", half + 1), "'greedy' has " + half);

        assertThat(rig.write(prepare("other", half + 1)).failure()).isNull();
        List.of(1L, 2L).forEach(id -> rig.update(new TransactionMutation.RollBack(id)));
        assertThat(rig.write(prepare("greedy", half + 2)).failure()).isNull();
    }

    private static Write.Append sendTo(QueueKey queue) {
        return LogRig.append(queue, Sequence.NONE, List.of(""));
    }

    private static Write lock(List<GroupQueue> queues, String clientId) {
        return new Write.Update(new Mutation.ChangeLocks(queues, clientId, true));
    }

    private static Write prepare(String user, long id) {
        return new Write.Prepare(
                LogRig.ORDERS, new Prepared(id, new Owner(user, 1), "g", 0, 0, Batches.of("")), SENDER);
    }

    private void assertOnlyFirstFits(Write last, Write past, String named) {
        rig.writeAll(List.of(last, past));

        assertThat(last.failure()).isNull();
        assertThat(past.failure()).hasMessageContainingAll("Not stored", named);
    }

    private RecallMutation.Recall recall(String user, int number) {
        return new RecallMutation.Recall(rig.nowMs + 60_000 + number, 1, "id", user);
    }

    private static Mutation commit(int... groups) {
        return new Mutation.CommitOffsets(
                IntStream.of(groups).boxed().collect(Collectors.toMap(LogLimitsTest::key, group -> 0L)), true);
    }

    private static GroupQueue key(int group) {
        return new GroupQueue(group, LogRig.ORDERS);
    }
}
