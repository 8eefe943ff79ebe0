package io.sluice.wire.call;

import io.netty.buffer.ByteBuf;
import io.sluice.wire.Body;
import io.sluice.wire.Bytes;

/**
 * Says that the answer to a {@link FindRoute} on this connection is out of date, also if it was that there is no such
 * topic. It comes once; asking again brings the new route, and the next notice.
 */
public record RouteChanged(String topic) implements Body {
    public static RouteChanged read(ByteBuf in) {
        return new RouteChanged(Bytes.readText(in));
    }

    @Override
    public void write(ByteBuf out) {
        Bytes.writeText(out, topic);
    }
}
