package io.sluice.wire.call;

import io.netty.buffer.ByteBuf;

/** The member now owns the queue, under this token, and will be sent its messages from this offset on. */
public record Grant(int subscription, int queue, long token, long offset) implements Body {
    public static Grant read(ByteBuf in) {
        return new Grant(in.readInt(), in.readInt(), in.readLong(), in.readLong());
    }

    @Override
    public void write(ByteBuf out) {
        out.writeInt(subscription).writeInt(queue).writeLong(token).writeLong(offset);
    }
}
