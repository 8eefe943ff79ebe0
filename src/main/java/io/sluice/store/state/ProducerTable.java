package io.sluice.store.state;

import io.netty.buffer.ByteBuf;
import io.sluice.heap.HeapLimit;
import io.sluice.model.Limits;
import io.sluice.store.format.QueueKey;
import io.sluice.wire.Bytes;
import io.sluice.wire.batch.Sequence;
import java.util.Arrays;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Each idempotent producer's next sequence number in each queue, and the receipts that it may not have received. Only
 * the writer thread uses it.
 */
public final class ProducerTable {

    /** Longer than any producer retries, so that expiry never lets a duplicate in. */
    static final long LIFE_MS = Limits.MAX_SEND_TIMEOUT_MS + 5 * 60_000;

    /** The most that the time between two batches counts for, so that a jump of the clock expires nothing early. */
    private static final long MAX_STEP_MS = 60_000;

    /** One producer in one queue. */
    public record Key(long producerId, QueueKey queue) {}

    /** It is changed in place: a new one for each batch would outlive a collection wherever many queues are busy. */
    private static final class Progress {
        final Key key;
        long next;
        long lastTimeMs;

        /** The first {@code receipts} are the first offsets of the batches just before number {@code next}. */
        long[] offsets = new long[1];

        int receipts;

        Progress(Key key) {
            this.key = key;
        }

        void keepLast(int count) {
            if (count < receipts) {
                System.arraycopy(offsets, receipts - count, offsets, 0, count);
                receipts = count;
            }
        }

        void add(long firstOffset) {
            if (receipts == offsets.length) {
                offsets = Arrays.copyOf(offsets, 2 * receipts);
            }
            offsets[receipts++] = firstOffset;
        }
    }

    /** Least recently written first. */
    private final Map<Key, Progress> producers = new LinkedHashMap<>();

    /** When the last entry that was pushed out by the cap would have expired. */
    private long unsureUntilMs;

    /** The table's own clock, which follows store times in steps of bounded size, and the store time it last saw. */
    private long clockMs;

    private long lastStoreTimeMs;

    ProducerTable() {}

    /** The number of the batch that must come next. */
    public long next(Key key) {
        Progress progress = producers.get(key);
        return progress == null ? 0 : progress.next;
    }

    /** The first offset that a stored batch got, if that is still known. */
    public @Nullable Long findReceipt(Key key, long number) {
        Progress progress = producers.get(key);
        if (progress == null) {
            return null;
        }
        long index = number - (progress.next - progress.receipts);
        return index >= 0 && index < progress.receipts ? progress.offsets[(int) index] : null;
    }

    /** Whether this producer, of which nothing is known, may have been forgotten while it could still retry. */
    public boolean mayHaveForgotten(Key key, long nowMs) {
        return clockAt(nowMs) < unsureUntilMs && !producers.containsKey(key);
    }

    void record(QueueKey queue, Sequence sequence, long firstOffset, long storeTimeMs) {
        clockMs = clockAt(storeTimeMs);
        lastStoreTimeMs = storeTimeMs;
        Key key = new Key(sequence.producerId(), queue);
        Progress before = producers.remove(key);
        Progress progress = before == null ? new Progress(key) : before;
        // The numbers differ after a damaged record.
        progress.keepLast(progress.next == sequence.number() ? sequence.unanswered() : 0);
        progress.add(firstOffset);
        progress.next = sequence.number() + 1;
        progress.lastTimeMs = clockMs;
        producers.put(progress.key, progress);
        forgetOldest(clockMs);
    }

    void dropTopic(long topicId) {
        producers.keySet().removeIf(key -> key.queue().topicId() == topicId);
    }

    void write(ByteBuf out) {
        Bytes.writeVarlong(out, unsureUntilMs);
        Tables.write(out, producers, ProducerTable::writeKey, ProducerTable::writeProgress);
    }

    void read(ByteBuf in) {
        unsureUntilMs = Bytes.readVarlong(in);
        for (int left = Bytes.readLength(in); left > 0; left--) {
            Progress progress = readProgress(in);
            producers.put(progress.key, progress);
            clockMs = Math.max(clockMs, progress.lastTimeMs); // for format 5, which has no clock
            lastStoreTimeMs = clockMs;
        }
    }

    void writeClock(ByteBuf out) {
        Tables.writeNumbers(out, clockMs, lastStoreTimeMs);
    }

    void readClock(ByteBuf in) {
        clockMs = Bytes.readVarlong(in);
        lastStoreTimeMs = Bytes.readVarlong(in);
    }

    private long clockAt(long storeTimeMs) {
        return clockMs + Math.max(0, Math.min(storeTimeMs - lastStoreTimeMs, MAX_STEP_MS));
    }

    private void forgetOldest(long nowMs) {
        for (Iterator<Progress> oldest = producers.values().iterator(); oldest.hasNext(); ) {
            long expiresAtMs = oldest.next().lastTimeMs + LIFE_MS;
            if (expiresAtMs > nowMs) {
                if (producers.size() <= HeapLimit.SEQUENCES.max()) {
                    return;
                }
                unsureUntilMs = Math.max(unsureUntilMs, expiresAtMs);
            }
            oldest.remove();
        }
    }

    private static void writeKey(Key key, ByteBuf out) {
        key.queue().write(out.writeLong(key.producerId()));
    }

    private static void writeProgress(Progress progress, ByteBuf out) {
        Tables.writeNumbers(out, progress.next, progress.lastTimeMs);
        List<Long> offsets =
                Arrays.stream(progress.offsets, 0, progress.receipts).boxed().toList();
        Bytes.writeList(out, offsets, Tables::writeNumber);
    }

    /** With its key. */
    private static Progress readProgress(ByteBuf in) {
        Progress progress = new Progress(new Key(in.readLong(), QueueKey.read(in)));
        progress.next = Bytes.readVarlong(in);
        progress.lastTimeMs = Bytes.readVarlong(in);
        Bytes.readList(in, Limits.MAX_UNANSWERED_BATCHES, Bytes::readVarlong).forEach(progress::add);
        return progress;
    }
}
