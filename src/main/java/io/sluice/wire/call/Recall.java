package io.sluice.wire.call;

import io.netty.buffer.ByteBuf;
import io.sluice.wire.Body;
import io.sluice.wire.Bytes;

/** Has a delayed message dropped when it comes due. Asking again changes nothing. */
public record Recall(String topic, String messageId, long dueMs) implements Body {
    public static Recall read(ByteBuf in) {
        return new Recall(Bytes.readText(in), Bytes.readText(in), in.readLong());
    }

    @Override
    public void write(ByteBuf out) {
        Bytes.writeText(out, topic);
        Bytes.writeText(out, messageId);
        out.writeLong(dueMs);
    }
}
