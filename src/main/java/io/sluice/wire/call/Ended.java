package io.sluice.wire.call;

import io.netty.buffer.ByteBuf;
import io.sluice.model.ErrorCode;
import io.sluice.wire.Body;
import io.sluice.wire.Bytes;

/** The broker has ended a subscription, because its topic was deleted, say. Its queues are no longer the member's. */
public record Ended(int subscription, ErrorCode code, String reason) implements Body {
    public static Ended read(ByteBuf in) {
        return new Ended(in.readInt(), Call.readErrorCode(in), Bytes.readText(in));
    }

    @Override
    public void write(ByteBuf out) {
        Bytes.writeVarlong(out.writeInt(subscription), code.number());
        Bytes.writeText(out, reason);
    }
}
