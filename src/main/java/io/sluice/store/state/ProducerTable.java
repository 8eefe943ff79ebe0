package io.sluice.store.state;

import io.netty.buffer.ByteBuf;
import io.sluice.model.Limits;
import io.sluice.store.format.QueueKey;
import io.sluice.wire.Bytes;
import io.sluice.wire.Sequence;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How far each producer has got in each queue, and the receipts that it may not have seen. For the writer only. */
public final class ProducerTable {
    public static final int MAX_ENTRIES = 100_000;

    /** Longer than any producer retries, so that expiry never lets a duplicate in. */
    static final long LIFE_MS = Limits.MAX_SEND_TIMEOUT_MS + 5 * 60_000;

    /** One producer in one queue. */
    public record Key(long producerId, QueueKey queue) {}

    /** {@code firstOffsets} are those of the batches just before number {@code next}, in order. */
    private record Progress(long next, long lastTimeMs, List<Long> firstOffsets) {}

    /** Least recently written first. */
    private final Map<Key, Progress> producers = new LinkedHashMap<>();

    /** When the last entry that was pushed out by the cap would have expired. */
    private long unsureUntilMs;

    ProducerTable() {}

    /** The number of the batch that must come next. */
    public long next(Key key) {
        Progress progress = producers.get(key);
        return progress == null ? 0 : progress.next();
    }

    /** The first offset that a stored batch got, if that is still known. */
    public @Nullable Long findReceipt(Key key, long number) {
        Progress progress = producers.get(key);
        if (progress == null) {
            return null;
        }
        List<Long> offsets = progress.firstOffsets();
        long index = number - (progress.next() - offsets.size());
        return index >= 0 && index < offsets.size() ? offsets.get((int) index) : null;
    }

    /** Whether this producer, of which nothing is known, may have been forgotten while it could still retry. */
    public boolean mayHaveForgotten(Key key, long nowMs) {
        return nowMs < unsureUntilMs && !producers.containsKey(key);
    }

    void record(QueueKey queue, Sequence sequence, long firstOffset, long timeMs) {
        Key key = new Key(sequence.producerId(), queue);
        Progress before = producers.remove(key);
        List<Long> offsets = new ArrayList<>(sequence.unanswered() + 1);
        if (before != null && before.next() == sequence.number()) { // they differ after a damaged record
            List<Long> earlier = before.firstOffsets();
            offsets.addAll(earlier.subList(Math.max(0, earlier.size() - sequence.unanswered()), earlier.size()));
        }
        offsets.add(firstOffset);
        producers.put(key, new Progress(sequence.number() + 1, timeMs, offsets));
        forgetOldest(timeMs);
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
        producers.putAll(Tables.read(in, ProducerTable::readKey, ProducerTable::readProgress));
    }

    private void forgetOldest(long nowMs) {
        for (Iterator<Progress> oldest = producers.values().iterator(); oldest.hasNext(); ) {
            long expiresAtMs = oldest.next().lastTimeMs() + LIFE_MS;
            if (expiresAtMs > nowMs) {
                if (producers.size() <= MAX_ENTRIES) {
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

    private static Key readKey(ByteBuf in) {
        return new Key(in.readLong(), QueueKey.read(in));
    }

    private static void writeProgress(Progress progress, ByteBuf out) {
        Bytes.writeVarlong(out, progress.next());
        Bytes.writeVarlong(out, progress.lastTimeMs());
        Bytes.writeList(out, progress.firstOffsets(), Tables::writeNumber);
    }

    private static Progress readProgress(ByteBuf in) {
        return new Progress(
                Bytes.readVarlong(in),
                Bytes.readVarlong(in),
                Bytes.readList(in, Limits.MAX_UNANSWERED_BATCHES, Bytes::readVarlong));
    }
}
