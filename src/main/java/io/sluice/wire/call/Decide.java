package io.sluice.wire.call;

import io.netty.buffer.ByteBuf;
import io.sluice.wire.Body;
import io.sluice.wire.Bytes;

/** Commits or rolls back a transaction. Only the first outcome counts. */
public record Decide(long id, String group, boolean commit) implements Body {
    public static Decide read(ByteBuf in) {
        return new Decide(in.readLong(), Bytes.readText(in), in.readBoolean());
    }

    @Override
    public void write(ByteBuf out) {
        Bytes.writeText(out.writeLong(id), group);
        out.writeBoolean(commit);
    }
}
