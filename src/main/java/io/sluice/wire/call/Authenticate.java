package io.sluice.wire.call;

import io.netty.buffer.ByteBuf;
import io.sluice.wire.Body;
import io.sluice.wire.Bytes;

/** Answers the connection's last {@link Challenge}. It holds for as long as the connection and that key do. */
public record Authenticate(String accessKey, String proof) implements Body {
    public static Authenticate read(ByteBuf in) {
        return new Authenticate(Bytes.readText(in), Bytes.readText(in));
    }

    @Override
    public void write(ByteBuf out) {
        Bytes.writeText(out, accessKey);
        Bytes.writeText(out, proof);
    }
}
