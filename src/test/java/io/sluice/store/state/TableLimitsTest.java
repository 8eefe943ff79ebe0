package io.sluice.store.state;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.heap.HeapLimit;
import io.sluice.store.format.QueueKey;
import io.sluice.wire.batch.Sequence;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** The tables that make room, or do without, when they are full. */
class TableLimitsTest {
    private static final QueueKey ORDERS = new QueueKey(1, 0);

    private final LogState state = LogState.empty();

    @Test
    void outcomes() {
        IntStream.rangeClosed(1, HeapLimit.TRANSACTION_OUTCOMES.max())
                .forEach(id -> new TransactionMutation.RollBack(id).applyTo(state, new Mutation.Time(0, 0)));
        assertThat(state.transactions().outcomeOf(1)).isNotNull();

        new TransactionMutation.RollBack(Long.MAX_VALUE).applyTo(state, new Mutation.Time(0, 0));

        assertThat(state.transactions().outcomeOf(1)).isNull();
        assertThat(state.transactions().outcomeOf(2)).isNotNull();
    }

    @Test
    void sequences() {
        ProducerTable producers = state.producers();
        ProducerTable.Key first = new ProducerTable.Key(1, ORDERS);
        IntStream.rangeClosed(1, HeapLimit.SEQUENCES.max())
                .forEach(id -> producers.record(ORDERS, new Sequence(id, 0, 0, false), id, 0));
        assertThat(producers.next(first)).isEqualTo(1);

        producers.record(ORDERS, new Sequence(Long.MAX_VALUE, 0, 0, false), 0, 0);

        assertThat(producers.mayHaveForgotten(first, 0)).isTrue();
        assertThat(producers.next(new ProducerTable.Key(2, ORDERS))).isEqualTo(1);
    }

    @Test
    void leases() {
        GroupQueue queue = new GroupQueue(1, ORDERS);
        long max = HeapLimit.LEASES.max();
        LeaseTable table = state.leases();

        table.apply(leasing(queue, 0, max - 1), 0);
        assertThat(table.refusal()).isNull();
        table.apply(leasing(queue, max - 1, max), 0);
        assertThat(table.refusal()).hasMessageContaining(max + " leases");

        table.apply(leasing(queue, max, 500_001), 0); // as a master with more heap may have accepted
        assertThat(table.count(queue).leased()).isEqualTo(500_001);
        table.apply(new LeaseChange(queue, Map.of(), Map.of(0L, 500_000L)), 0);
        assertThat(table.refusal()).isNull();
    }

    private static LeaseChange leasing(GroupQueue queue, long from, long to) {
        Lease lease = new Lease(1, 0, 0);
        return new LeaseChange(
                queue, LongStream.range(from, to).boxed().collect(Collectors.toMap(at -> at, at -> lease)), Map.of());
    }

    @Test
    void broadcastOffsets() {
        Reader member = new Reader(1, 1, "kitchen");
        int last = HeapLimit.BROADCAST_OFFSETS.max() - 5 - 1; // the member counts as five

        state.broadcast()
                .put(
                        member,
                        IntStream.range(0, last).boxed().collect(Collectors.toMap(queue -> queue, queue -> 0L)),
                        false,
                        0);

        assertThat(state.broadcast().hasRoomFor(member, Set.of(0, 1, last))).isTrue();
        assertThat(state.broadcast().hasRoomFor(member, Set.of(last, last + 1))).isFalse();
    }
}
