package io.sluice.wire.call;

import io.netty.buffer.ByteBuf;
import io.sluice.wire.Body;
import io.sluice.wire.Bytes;
import io.sluice.wire.crypto.Hmac;
import java.util.HexFormat;
import java.util.List;

/**
 * Says which transaction checks and replies this connection receives from now on.
 *
 * @param groups all the producer groups whose {@link Check}s it answers
 * @param replyTo a secret, for whose {@link #addressOf address} it is sent each {@link Reply}; empty if it has none
 */
public record RegisterProducer(List<String> groups, String replyTo) implements Body {
    public static final int MAX_GROUPS = 1000;

    private static final int ADDRESS_BYTES = 16;

    public static RegisterProducer read(ByteBuf in) {
        return new RegisterProducer(Bytes.readList(in, MAX_GROUPS, Bytes::readText), Bytes.readText(in));
    }

    @Override
    public void write(ByteBuf out) {
        Bytes.writeList(out, groups, (group, to) -> Bytes.writeText(to, group));
        Bytes.writeText(out, replyTo);
    }

    /** What requests carry as their return address. It does not give the secret away to those who read them. */
    public static String addressOf(String secret) {
        return "sluice-" + HexFormat.of().formatHex(Hmac.sha256(secret), 0, ADDRESS_BYTES);
    }
}
