package io.sluice.wire.call;

import io.netty.buffer.ByteBuf;
import io.sluice.wire.Body;

/** Leaves the group. A {@link Commit} sent just before it takes effect before the queues pass to others. */
public record Unsubscribe(int subscription) implements Body {
    public static Unsubscribe read(ByteBuf in) {
        return new Unsubscribe(in.readInt());
    }

    @Override
    public void write(ByteBuf out) {
        out.writeInt(subscription);
    }
}
