package io.sluice.store.format;

import io.netty.buffer.ByteBuf;
import io.sluice.model.Limits;
import io.sluice.wire.Bytes;

/** One of this broker's queues. The store knows topics only by their ids, which are never reused. */
public record QueueKey(long topicId, int queue) implements Comparable<QueueKey> {
    public static QueueKey read(ByteBuf in) {
        return new QueueKey(Bytes.readVarlong(in), Bytes.readCount(in));
    }

    public void write(ByteBuf out) {
        Bytes.writeVarlong(out, topicId);
        Bytes.writeVarlong(out, queue);
    }

    /** False for a queue of retries, which is numbered above any that a route can show. */
    public boolean isOrdinary() {
        return queue < Limits.MAX_QUEUES_PER_BROKER;
    }

    @Override
    public int compareTo(QueueKey other) {
        return topicId != other.topicId ? Long.compare(topicId, other.topicId) : Integer.compare(queue, other.queue);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof QueueKey key && topicId == key.topicId && queue == key.queue;
    }

    /** Both parts are small and dense, so the default of 31 times one plus the other would collide a lot. */
    @Override
    public int hashCode() {
        return Long.hashCode(topicId) * 0x9E3779B1 + queue;
    }

    @Override
    public String toString() {
        return "queue " + queue + " of topic " + topicId;
    }
}
