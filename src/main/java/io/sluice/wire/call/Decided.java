package io.sluice.wire.call;

import io.netty.buffer.ByteBuf;
import io.sluice.wire.Body;

/** A transaction's outcome, and for a commit, where the message was stored. */
public record Decided(boolean committed, int queue, long offset) implements Body {
    public static Decided read(ByteBuf in) {
        return new Decided(in.readBoolean(), in.readInt(), in.readLong());
    }

    @Override
    public void write(ByteBuf out) {
        out.writeBoolean(committed).writeInt(queue).writeLong(offset);
    }
}
