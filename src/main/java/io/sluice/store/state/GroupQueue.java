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
}
