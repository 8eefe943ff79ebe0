package io.sluice.wire.call;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.wire.crypto.Hmac;
import java.util.HexFormat;

/** A nonce that a client signs to authenticate. It is new each time, so that an answer cannot be replayed. */
public record Challenge(String nonce) implements RecordBody {

    /** HMAC-SHA256 of the nonce, in hex. */
    public String proofWith(String secretKey) {
        return HexFormat.of().formatHex(Hmac.sha256(secretKey, nonce.getBytes(UTF_8)));
    }
}
