package io.sluice.store.state;

import io.netty.buffer.ByteBuf;
import io.sluice.store.format.QueueKey;
import io.sluice.wire.Bytes;
import io.sluice.wire.OffsetRange;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Each queue's offsets. A queue that has never had a message has no entry. Any thread may read it. */
public final class QueueTable {
    private record Entry(OffsetRange range, long firstStoredAtMs) {
        static final Entry UNUSED = new Entry(OffsetRange.UNUSED, 0);
    }

    private final Map<QueueKey, Entry> queues = new ConcurrentHashMap<>();

    QueueTable() {}

    public OffsetRange range(QueueKey queue) {
        return queues.getOrDefault(queue, Entry.UNUSED).range;
    }

    /**
     * The store time of the queue's first message ever, even if that has expired. It is 0 if the queue has had none, or
     * if the time is unknown: the queue comes from a snapshot of format 5, or its offsets began on another broker.
     */
    public long firstStoredAtMs(QueueKey queue) {
        return queues.getOrDefault(queue, Entry.UNUSED).firstStoredAtMs;
    }

    public Set<QueueKey> keys() {
        return Collections.unmodifiableSet(queues.keySet());
    }

    /** It may look at every queue. */
    public boolean hasTopic(long topicId) {
        return queues.containsKey(new QueueKey(topicId, 0))
                || queues.keySet().stream().anyMatch(queue -> queue.topicId() == topicId);
    }

    public int count() {
        return queues.size();
    }

    /** Skips offsets that may have been used by messages that are lost. */
    public void extendTo(QueueKey queue, long max) {
        append(queue, max, 0);
    }

    void append(QueueKey queue, long max, long storeTimeMs) {
        Entry was = queues.getOrDefault(queue, Entry.UNUSED);
        queues.put(
                queue,
                new Entry(
                        new OffsetRange(was.range.min(), max),
                        was.range.max() == 0 ? storeTimeMs : was.firstStoredAtMs));
    }

    void trimTo(QueueKey queue, long min) {
        Entry was = queues.getOrDefault(queue, Entry.UNUSED);
        if (min > was.range.min()) {
            queues.put(queue, new Entry(new OffsetRange(min, Math.max(min, was.range.max())), was.firstStoredAtMs));
        }
    }

    void drop(QueueKey queue) {
        queues.remove(queue);
    }

    void dropTopic(long topicId) {
        queues.keySet().removeIf(queue -> queue.topicId() == topicId);
    }

    void write(ByteBuf out) {
        Tables.write(
                out,
                queues,
                QueueKey::write,
                (entry, to) -> Tables.writeNumbers(to, entry.range.min(), entry.range.max(), entry.firstStoredAtMs));
    }

    /** A snapshot of format 5 has no times. */
    void read(ByteBuf in, boolean hasTimes) {
        Tables.readInto(
                queues,
                in,
                QueueKey::read,
                from -> new Entry(
                        new OffsetRange(Bytes.readVarlong(from), Bytes.readVarlong(from)),
                        hasTimes ? Bytes.readVarlong(from) : 0));
    }
}
