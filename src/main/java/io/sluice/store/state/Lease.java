package io.sluice.store.state;

import io.netty.buffer.ByteBuf;
import io.sluice.wire.Bytes;

/**
 * A message lease: a shared group has received the message, and has not acknowledged it.
 *
 * @param id names it to its holder; {@link #NOBODY} if it has none, and waits to be leased again
 * @param untilMs when it lapses, or may be leased again
 * @param failures so far
 */
public record Lease(long id, long untilMs, int failures) {
    public static final long NOBODY = 0;

    static Lease read(ByteBuf in) {
        return new Lease(in.readLong(), Bytes.readVarlong(in), Bytes.readCount(in));
    }

    void write(ByteBuf out) {
        Bytes.writeVarlong(out.writeLong(id), untilMs);
        Bytes.writeVarlong(out, failures);
    }
}
