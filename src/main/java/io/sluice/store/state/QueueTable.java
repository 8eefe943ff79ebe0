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

    QueueTable() {}

    public OffsetRange range(QueueKey queue) {
        return ranges.getOrDefault(queue, OffsetRange.UNUSED);
    }

    public Set<QueueKey> keys() {
        return Collections.unmodifiableSet(ranges.keySet());
    }

    /** Also skips offsets that may have been used by messages that are lost. */
    public void extendTo(QueueKey queue, long max) {
        ranges.put(queue, new OffsetRange(range(queue).min(), max));
    }

    void trimTo(QueueKey queue, long min) {
        OffsetRange range = range(queue);
        if (min > range.min()) {
            ranges.put(queue, new OffsetRange(min, Math.max(min, range.max())));
        }
    }

    void drop(QueueKey queue) {
        ranges.remove(queue);
    }

    void dropTopic(long topicId) {
        ranges.keySet().removeIf(queue -> queue.topicId() == topicId);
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
}
