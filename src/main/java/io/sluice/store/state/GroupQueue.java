package io.sluice.store.state;

import io.netty.buffer.ByteBuf;
import io.sluice.store.format.QueueKey;
import io.sluice.wire.Bytes;

/** A queue as one consumer group sees it. */
public record GroupQueue(long groupId, QueueKey queue) {
    static GroupQueue read(ByteBuf in) {
        return new GroupQueue(Bytes.readVarlong(in), QueueKey.read(in));
    }

    void write(ByteBuf out) {
        Bytes.writeVarlong(out, groupId);
        queue.write(out);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof GroupQueue key && groupId == key.groupId && queue.equals(key.queue);
    }

    /** By default, a thousand groups in a thousand queues would have only 32,000 different hashes. */
    @Override
    public int hashCode() {
        return Long.hashCode(groupId) * 0x85EBCA6B + queue.hashCode();
    }
}
