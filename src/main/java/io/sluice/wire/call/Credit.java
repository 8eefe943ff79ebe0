package io.sluice.wire.call;

import io.netty.buffer.ByteBuf;
import io.sluice.wire.Body;

/**
 * Lets the broker send more. Each {@link Deliver} uses up its {@link Deliver#costBytes}. The broker sends while any
 * credit is left, so the last batch may overdraw it, and no message is too large to arrive.
 */
public record Credit(int subscription, int bytes) implements Body {
    public static Credit read(ByteBuf in) {
        return new Credit(in.readInt(), in.readInt());
    }

    @Override
    public void write(ByteBuf out) {
        out.writeInt(subscription).writeInt(bytes);
    }
}
