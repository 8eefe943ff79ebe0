package io.sluice.wire.call;

import io.sluice.wire.crypto.Hmac;
import java.util.HexFormat;
import java.util.List;

/**
 * Says which transaction checks and replies this connection receives from now on.
 *
 * @param groups all the producer groups whose {@link Check}s it answers
 * @param replyTo a secret, for whose {@link #addressOf address} it is sent each {@link Reply}; empty if it has none
 */
public record RegisterProducer(@MaxItems(MAX_GROUPS) List<String> groups, String replyTo) implements RecordBody {
    public static final int MAX_GROUPS = 1000;

    private static final int ADDRESS_BYTES = 16;

    /** What requests carry as their return address. It does not give the secret away to those who read them. */
    public static String addressOf(String secret) {
        return "sluice-" + HexFormat.of().formatHex(Hmac.sha256(secret), 0, ADDRESS_BYTES);
    }
}
