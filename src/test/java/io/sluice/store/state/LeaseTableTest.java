package io.sluice.store.state;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.sluice.store.format.QueueKey;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.LongStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class LeaseTableTest {
    private static final GroupQueue KEY = new GroupQueue(7, new QueueKey(3, 0));
    private static final int MESSAGES = 40;

    @Property(seed = "1", tries = 200)
    void theOffsetStopsAtTheFirstMessageThatIsNotDoneWhateverTheOrder(@ForAll long seed) throws IOException {
        Random random = new Random(seed);
        LogState state = LogState.empty();
        NavigableMap<Long, Lease> leases = new TreeMap<>();
        LongStream.range(0, MESSAGES).forEach(offset -> leases.put(offset, new Lease(random.nextLong(), offset, 1)));
        new LeaseChange(KEY, leases, Map.of(0L, 0L)).applyTo(state, new Mutation.Time(0, 0));

        while (!leases.isEmpty()) {
            long from = random.nextInt(MESSAGES);
            long to = Math.min(MESSAGES, from + 1 + random.nextInt(4));
            leases.subMap(from, to).clear();
            new LeaseChange(KEY, Map.of(), Map.of(from, to)).applyTo(state, new Mutation.Time(0, 0));
            ByteBuf snapshot = Unpooled.buffer();
            state.writeSnapshot(snapshot);
            state = LogState.fromSnapshot(snapshot);

            long offset = leases.isEmpty() ? MESSAGES : leases.firstKey();
            assertThat(state.offsets().find(KEY)).isEqualTo(offset);
            assertThat(state.leases().of(KEY).leases()).isEqualTo(leases);
            assertThat(state.leases().count(KEY).acknowledged()).isEqualTo(MESSAGES - offset - leases.size());
        }
        assertThat(state.leases().hasAny(7, 3)).isFalse();
    }

    @Example
    void whateverElseMovesTheOffsetEndsTheLeases() {
        Reader reader = Reader.group(7, 3);
        for (Mutation other : List.of(
                new Mutation.CommitOffsets(Map.of(KEY, 0L), false),
                new ReaderMutation.Reset(reader, Map.of(0, 0L)),
                new ReaderMutation.Drop(List.of(), List.of(reader), List.of(), 1),
                new Mutation.DropTopic(3))) {
            LogState state = LogState.empty();
            new LeaseChange(KEY, Map.of(1L, new Lease(9, 9, 0)), Map.of(0L, 1L, 2L, 5L))
                    .applyTo(state, new Mutation.Time(0, 0));
            assertThat(state.leases().count(KEY)).isEqualTo(new LeaseTable.Counts(1, 3));

            other.applyTo(state, new Mutation.Time(0, 0));

            assertThat(state.leases().hasAny(7, 3)).as("after %s", other).isFalse();
        }
    }
}
