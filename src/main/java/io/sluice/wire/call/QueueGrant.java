package io.sluice.wire.call;

import io.netty.buffer.ByteBuf;
import io.sluice.wire.Body;

/** The member now owns the queue, under this token, and will be sent its messages from this offset on. */
public record QueueGrant(int subscription, int queue, long token, long offset) implements Body {

    public static QueueGrant read(ByteBuf in) {
        return new QueueGrant(in.readInt(), in.readInt(), in.readLong(), in.readLong());
    }

    @Override
    public void write(ByteBuf out) {
        out.writeInt(subscription).writeInt(queue).writeLong(token).writeLong(offset);
    }
}
