package io.sluice.store.index;

import io.sluice.store.format.LogRecord;
import io.sluice.store.format.QueueKey;
import java.util.Arrays;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The index of a segment that has not been sealed. One thread adds to it, and any may read it without a lock. */
public final class MemoryIndex {
    private final Map<QueueKey, Entries> queues = new ConcurrentHashMap<>();
    private volatile int size;
    private volatile long oldestTimeMs = Long.MAX_VALUE;
    private volatile long newestTimeMs = Long.MIN_VALUE;

    @SuppressWarnings("NonAtomicVolatileUpdate") // there is one writer
    public void add(LogRecord batch) {
        queues.computeIfAbsent(batch.queue(), queue -> new Entries()).add(batch);
        long timeMs = batch.storeTimeMs();
        if (timeMs < oldestTimeMs) {
            oldestTimeMs = timeMs;
        }
        if (timeMs > newestTimeMs) {
            newestTimeMs = timeMs;
        }
        size++;
    }

    public Rows<IndexEntry> entries(QueueKey queue) {
        Entries entries = queues.get(queue);
        return entries == null ? Rows.none() : new Rows<>(entries.size, entries::get);
    }

    /** The number of batches. */
    public int size() {
        return size;
    }

    /** {@link Long#MAX_VALUE} if there are no batches. */
    public long oldestTimeMs() {
        return oldestTimeMs;
    }

    /** {@link Long#MIN_VALUE} if there are no batches. */
    public long newestTimeMs() {
        return newestTimeMs;
    }

    Set<QueueKey> queues() {
        return queues.keySet();
    }

    /** One queue's entries, four longs each, so that a batch costs no object. {@code size} is set last. */
    private static final class Entries {
        private static final int WIDTH = 4;

        private volatile long[] cells = new long[WIDTH];
        private volatile int size;

        void add(LogRecord batch) {
            int count = size;
            int at = count * WIDTH;
            long[] into = cells;
            if (at == into.length) {
                into = Arrays.copyOf(into, 2 * at);
                cells = into;
            }
            into[at] = batch.firstOffset();
            into[at + 1] = batch.position();
            into[at + 2] = ((long) batch.length() << Integer.SIZE) | batch.count();
            into[at + 3] = at == 0 ? batch.storeTimeMs() : Math.max(into[at - 1], batch.storeTimeMs());
            size = count + 1;
        }

        IndexEntry get(int index) {
            long[] from = cells;
            int at = index * WIDTH;
            long sizes = from[at + 2];
            return new IndexEntry(from[at], from[at + 1], (int) (sizes >>> Integer.SIZE), (int) sizes, from[at + 3]);
        }
    }
}
