package io.sluice.store.state;

import io.netty.buffer.ByteBuf;
import io.sluice.store.format.QueueKey;
import io.sluice.wire.Bytes;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Each queue's offsets. A queue that has never had a message has no entry. Any thread may read it. */
public final class QueueTable {
    private final Map<QueueKey, OffsetRange> ranges = new ConcurrentHashMap<>();
    private final Map<QueueKey, Long> firstStoredAtMs = new ConcurrentHashMap<>();

    QueueTable() {}

    public OffsetRange range(QueueKey queue) {
        return ranges.getOrDefault(queue, OffsetRange.UNUSED);
    }

    /**
     * The store time of the queue's first message ever, even if that has expired. It is 0 if the queue has had none, or
     * if the time is unknown: the queue comes from a snapshot of format 5, or its offsets began on another broker.
     */
    public long firstStoredAtMs(QueueKey queue) {
        return firstStoredAtMs.getOrDefault(queue, 0L);
    }

    public Set<QueueKey> keys() {
        return Collections.unmodifiableSet(ranges.keySet());
    }

    /** Also skips offsets that may have been used by messages that are lost. */
    public void extendTo(QueueKey queue, long max) {
        ranges.put(queue, new OffsetRange(range(queue).min(), max));
    }

    void append(QueueKey queue, long max, long storeTimeMs) {
        OffsetRange range = range(queue);
        if (range.max() == 0) {
            // Before the range, so that whoever sees a message also sees the time.
            firstStoredAtMs.put(queue, storeTimeMs);
        }
        ranges.put(queue, new OffsetRange(range.min(), max));
    }

    void trimTo(QueueKey queue, long min) {
        OffsetRange range = range(queue);
        if (min > range.min()) {
            ranges.put(queue, new OffsetRange(min, Math.max(min, range.max())));
        }
    }

    void drop(QueueKey queue) {
        ranges.remove(queue);
        firstStoredAtMs.remove(queue);
    }

    void dropTopic(long topicId) {
        ranges.keySet().removeIf(queue -> queue.topicId() == topicId);
        firstStoredAtMs.keySet().removeIf(queue -> queue.topicId() == topicId);
    }

    void write(ByteBuf out) {
        Tables.write(out, ranges, QueueKey::write, (range, to) -> {
            Bytes.writeVarlong(to, range.min());
            Bytes.writeVarlong(to, range.max());
        });
    }

    void read(ByteBuf in) {
        ranges.putAll(Tables.read(
                in, QueueKey::read, from -> new OffsetRange(Bytes.readVarlong(from), Bytes.readVarlong(from))));
    }

    void writeFirstTimes(ByteBuf out) {
        Tables.write(out, firstStoredAtMs, QueueKey::write, Tables::writeNumber);
    }

    void readFirstTimes(ByteBuf in) {
        firstStoredAtMs.putAll(Tables.read(in, QueueKey::read, Bytes::readVarlong));
    }
}
