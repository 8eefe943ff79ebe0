package io.sluice.store.state;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.sluice.heap.HeapLimit;
import io.sluice.store.format.LogRecord;
import io.sluice.store.format.Owner;
import io.sluice.store.format.QueueKey;
import io.sluice.store.format.RecordType;
import io.sluice.store.index.MemoryIndex;
import io.sluice.testing.Batches;
import io.sluice.testing.Heap;
import io.sluice.wire.batch.Batch;
import io.sluice.wire.batch.Sequence;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

/** Holds the sizes in {@link HeapLimit} to what the store's tables really take. */
@Isolated
class HeapUseTest {
    private static final long HEAP_BYTES = 256 << 20;
    private static final Mutation.Time NOW = new Mutation.Time(1_800_000_000_000L, 1_800_000_000_000L);
    private static final String ID = "0".repeat(40);

    private LogState state = LogState.empty();
    private List<MemoryIndex> indexes = new ArrayList<>();

    @Test
    void allOfThemFullAtOnceStayWithinTheirShares() throws IOException {
        long allowedBytes = 0;
        for (HeapLimit limit : HeapLimit.values()) {
            int max = limit.maxIn(HEAP_BYTES);
            allowedBytes += fill(limit, max) ? (long) max * limit.entryBytes() : 0;
        }
        ByteBuf snapshot = Unpooled.buffer();
        state.writeSnapshot(snapshot);
        state = LogState.fromSnapshot(snapshot); // which shares no text or key among entries
        snapshot = null;

        long fullBytes = Heap.usedBytes();
        state = null;
        indexes = null;

        assertThat(fullBytes - Heap.usedBytes()).isBetween(allowedBytes / 2, allowedBytes);
    }

    /** Returns false for a limit that is not the store's. */
    private boolean fill(HeapLimit limit, int max) throws IOException {
        if (limit == HeapLimit.SEGMENT_INDEX) {
            indexes.add(fullIndex(RecordType.TIMER, max));
            indexes.add(fullIndex(RecordType.BATCH, max));
            return true;
        }
        for (int i = 1000; i < 1000 + max; i++) {
            QueueKey queue = new QueueKey(i, 0);
            GroupQueue key = new GroupQueue(i, queue);
            switch (limit) {
                case QUEUES -> state.queues().append(queue, i, NOW.storeMs());
                case OFFSETS -> new ReaderMutation.Reset(Reader.group(i, i), Map.of(0, (long) i)).applyTo(state, NOW);
                case BROADCAST_OFFSETS ->
                    new ReaderMutation.Reset(new Reader(1, 1, "kitchen"), Map.of(i, (long) i)).applyTo(state, NOW);
                case SEQUENCES -> state.producers().record(queue, new Sequence(i, 0, 0, false), i, 0);
                case LOCKS -> state.locks().acquire(key, ID + ID, 0);
                case RECALLS -> state.recalls().add(new RecallMutation.Recall(i, 1, ID, ID));
                case TRANSACTIONS ->
                    state.transactions()
                            .put(new HalfMessage(
                                    i,
                                    new HalfMessage.Subject(queue, new Owner("checkout", 1), "checkout", ID, ID, 0, 0),
                                    0,
                                    0,
                                    0,
                                    0));
                case TRANSACTION_OUTCOMES -> state.transactions().end(-i, new TransactionTable.Outcome(true, 0, i));
                default -> {
                    return false;
                }
            }
        }
        return true;
    }

    private static MemoryIndex fullIndex(RecordType type, int maxBytes) throws IOException {
        MemoryIndex index = new MemoryIndex();
        Batch batch = Batches.of("");
        ByteBuf out = Unpooled.buffer();
        for (long i = 0; index.heapBytesAfter(0) < maxBytes; i++) {
            LogRecord record =
                    LogRecord.begin(out.clear(), type, i).firstOffset(i).batch(batch);
            index.add((type == RecordType.BATCH ? record.held(1, 0) : record).seal(0));
        }
        return index;
    }
}
