package io.sluice.store.state;

import io.netty.buffer.ByteBuf;
import io.sluice.store.format.QueueKey;
import io.sluice.wire.Bytes;
import java.util.Collections;
import java.util.Comparator;
import java.util.Map;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentNavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * The messages that are kept until they are released, whatever the retention, under the offsets that they first got.
 * Any thread may read it.
 */
public final class HeldTable {
    /** Beyond this, the queue that holds most lets go of its oldest, which then expires like any other message. */
    public static final int MAX_ENTRIES = 200_000;

    /**
     * Where a message is now.
     *
     * @param label the caller's own
     * @param storedAtMs when it was first stored
     */
    public record Held(QueueKey queue, long offset, long label, long storedAtMs, long position, int length) {}

    private final Map<QueueKey, ConcurrentNavigableMap<Long, Held>> queues = new ConcurrentSkipListMap<>();
    private final AtomicInteger count = new AtomicInteger();
    private final AtomicLong bytes = new AtomicLong();

    HeldTable() {}

    /** By offset. */
    public NavigableMap<Long, Held> in(QueueKey queue) {
        NavigableMap<Long, Held> held = queues.get(queue);
        return held == null ? Collections.emptyNavigableMap() : Collections.unmodifiableNavigableMap(held);
    }

    public Stream<Held> all() {
        return queues.values().stream().flatMap(queue -> queue.values().stream());
    }

    public int count() {
        return count.get();
    }

    public long bytes() {
        return bytes.get();
    }

    void put(Held held) {
        release(held.queue, held.offset);
        queues.computeIfAbsent(held.queue, queue -> new ConcurrentSkipListMap<>())
                .put(held.offset, held);
        bytes.addAndGet(held.length);
        if (count.incrementAndGet() > MAX_ENTRIES) {
            Held oldest = Collections.max(queues.values(), Comparator.comparingInt(Map::size))
                    .firstEntry()
                    .getValue();
            release(oldest.queue, oldest.offset);
        }
    }

    void release(QueueKey queue, long offset) {
        Map<Long, Held> held = queues.get(queue);
        Held was = held == null ? null : held.remove(offset);
        if (was != null) {
            count.decrementAndGet();
            bytes.addAndGet(-was.length);
            queues.computeIfPresent(queue, (key, left) -> left.isEmpty() ? null : left);
        }
    }

    void dropTopic(long topicId) {
        for (QueueKey queue : queues.keySet()) {
            if (queue.topicId() == topicId) {
                in(queue).keySet().forEach(offset -> release(queue, offset));
            }
        }
    }

    void write(ByteBuf out) {
        Bytes.writeList(out, all().toList(), (held, to) -> {
            held.queue.write(to);
            LongStream.of(held.offset, held.label, held.storedAtMs, held.position, held.length)
                    .forEach(number -> Bytes.writeVarlong(to, number));
        });
    }

    void read(ByteBuf in) {
        for (int left = Bytes.readLength(in); left > 0; left--) {
            put(new Held(
                    QueueKey.read(in),
                    Bytes.readVarlong(in),
                    Bytes.readVarlong(in),
                    Bytes.readVarlong(in),
                    Bytes.readVarlong(in),
                    Bytes.readCount(in)));
        }
    }
}
