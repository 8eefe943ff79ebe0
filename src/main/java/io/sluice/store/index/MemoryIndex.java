package io.sluice.store.index;

import io.sluice.store.format.Held;
import io.sluice.store.format.LogRecord;
import io.sluice.store.format.QueueKey;
import io.sluice.store.format.RecordType;
import io.sluice.store.format.TimerKey;
import io.sluice.store.format.UnreadableDataException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import org.jspecify.annotations.Nullable;

/** The index of a segment that has not been sealed. One thread adds to it, and any may read it without a lock. */
public final class MemoryIndex implements SegmentIndex {
    /** Heap for each, as measured. Arrays may be half empty, and a term is copied while its segment is being sealed. */
    private static final int BATCH_BYTES = 112;

    private static final int QUEUE_BYTES = 120;
    private static final int TIMER_BYTES = 120;
    private static final int HELD_BYTES = 140;
    private static final int TERM_BYTES = 12;

    private final Map<QueueKey, Entries> queues = new ConcurrentHashMap<>();
    private final NavigableMap<TimerKey, TimerEntry> timers = new ConcurrentSkipListMap<>();
    private final NavigableMap<Held.Key, Held> held = new ConcurrentSkipListMap<>();
    private final BatchRows batches = new BatchRows();
    private final KeyCells keys = new KeyCells();
    private long heapBytes;
    private volatile long firstPosition = Long.MAX_VALUE;
    private volatile long oldestTimeMs = Long.MAX_VALUE;
    private volatile long newestTimeMs = Long.MIN_VALUE;

    /** Passes over a record that has no messages. */
    public void add(LogRecord record) throws UnreadableDataException {
        RecordType type = record.type();
        if (!type.hasMessages()) {
            return;
        }
        if (firstPosition == Long.MAX_VALUE) {
            firstPosition = record.position();
        }
        // The times come first: a search passes over the batches that it sees if these say that none can match.
        long timeMs = record.storeTimeMs();
        if (timeMs < oldestTimeMs) {
            oldestTimeMs = timeMs;
        }
        if (timeMs > newestTimeMs) {
            newestTimeMs = timeMs;
        }
        if (type == RecordType.BATCH) {
            Entries entries = queues.computeIfAbsent(record.queue(), queue -> new Entries());
            heapBytes += BATCH_BYTES + (entries.size == 0 ? QUEUE_BYTES : 0);
            entries.add(record);
            batches.add(record);
            keys.add(record, batches.size - 1);
        } else if (type == RecordType.TIMER) {
            TimerKey key = new TimerKey(record.dueMs(), record.position());
            heapBytes += TIMER_BYTES;
            timers.put(key, new TimerEntry(key, record.length(), record.queue()));
            if (record.queue().isOrdinary()) {
                keys.addTimer(record);
            }
        }
        if (record.isHeldInIndex()) {
            Held message = Held.of(record);
            held.put(message.key(), message);
            heapBytes += HELD_BYTES;
        }
    }

    public Rows<IndexEntry> entries(QueueKey queue) {
        Entries entries = queues.get(queue);
        return entries == null ? Rows.none() : new Rows<>(entries.size, entries::get);
    }

    /** Of the first record with messages; {@link Long#MAX_VALUE} if there is none. */
    public long firstPosition() {
        return firstPosition;
    }

    /**
     * The most that it takes once it has that many more records, without their keys. For the thread that adds to it.
     */
    public long heapBytesAfter(int records) {
        return heapBytes + (long) TERM_BYTES * keys.size() + (long) records * (BATCH_BYTES + HELD_BYTES);
    }

    /** The number of keys and ids. */
    int terms() {
        return keys.size();
    }

    @Override
    public long oldestTimeMs() {
        return oldestTimeMs;
    }

    @Override
    public long newestTimeMs() {
        return newestTimeMs;
    }

    @Override
    public Rows<BatchRow> batches() {
        return new Rows<>(batches.size, batches::get);
    }

    @Override
    public BitSet batchesWith(long topicId, long term) {
        return keys.find(topicId, term);
    }

    @Override
    public @Nullable Held heldFrom(Held.Key key) {
        Map.Entry<Held.Key, Held> entry = held.ceilingEntry(key);
        return entry == null ? null : entry.getValue();
    }

    Collection<Held> held() {
        return held.values();
    }

    KeyCells keys() {
        return keys;
    }

    NavigableMap<TimerKey, TimerEntry> timers() {
        return timers;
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

    /**
     * Every batch in the order of the log, three longs each. The first has its distance from batch 0, and its length.
     */
    private static final class BatchRows {
        private static final int WIDTH = 3;

        private volatile long[] cells = new long[64 * WIDTH];
        private volatile long firstPosition;
        private volatile int size;

        void add(LogRecord batch) {
            int count = size;
            int at = count * WIDTH;
            if (count == 0) {
                firstPosition = batch.position();
            } else if (at == cells.length) {
                cells = Arrays.copyOf(cells, 2 * at);
            }
            long[] into = cells;
            into[at] = ((batch.position() - firstPosition) << Integer.SIZE) | batch.length();
            into[at + 1] = batch.queue().topicId();
            into[at + 2] = batch.storeTimeMs();
            size = count + 1;
        }

        BatchRow get(int index) {
            long[] from = cells;
            int at = index * WIDTH;
            return new BatchRow(
                    firstPosition + (from[at] >>> Integer.SIZE), (int) from[at], from[at + 1], from[at + 2]);
        }
    }
}
