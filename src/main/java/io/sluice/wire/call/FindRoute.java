package io.sluice.wire.call;

import io.netty.buffer.ByteBuf;
import io.sluice.wire.Body;
import io.sluice.wire.Bytes;

/** Asks where a topic is. It never creates one; the route of {@code TBW102} names the brokers that can. */
public record FindRoute(String topic) implements Body {
    public static FindRoute read(ByteBuf in) {
        return new FindRoute(Bytes.readText(in));
    }

    @Override
    public void write(ByteBuf out) {
        Bytes.writeText(out, topic);
    }
}
