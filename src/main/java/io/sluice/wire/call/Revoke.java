package io.sluice.wire.call;

import io.netty.buffer.ByteBuf;
import io.sluice.wire.Body;
import io.sluice.wire.Consumption;

/**
 * Asks for a queue back. Nothing more is sent under this token. The member answers with a {@link Commit} that releases
 * the queue; if it has not after {@link Consumption#MAX_REVOKE_MS}, the queue is taken from it.
 */
public record Revoke(int subscription, int queue, long token) implements Body {

    public static Revoke read(ByteBuf in) {
        return new Revoke(in.readInt(), in.readInt(), in.readLong());
    }

    @Override
    public void write(ByteBuf out) {
        out.writeInt(subscription).writeInt(queue).writeLong(token);
    }
}
