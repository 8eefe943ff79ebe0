package io.sluice.store.format;

import io.netty.buffer.ByteBuf;
import io.sluice.wire.Bytes;

/**
 * The user that prepared a transaction.
 *
 * @param user empty if access was not controlled
 * @param catalogIndex at that time, which tells the user from a later one of the same name
 */
public record Owner(String user, long catalogIndex) {
    public static final Owner NOBODY = new Owner("", 0);

    public static Owner read(ByteBuf in) {
        return new Owner(Bytes.readText(in), Bytes.readVarlong(in));
    }

    public void write(ByteBuf out) {
        Bytes.writeText(out, user);
        Bytes.writeVarlong(out, catalogIndex);
    }
}
