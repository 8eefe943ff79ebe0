package io.sluice.wire.call;

import io.netty.buffer.ByteBuf;
import io.sluice.wire.Body;
import io.sluice.wire.Bytes;
import io.sluice.wire.Consumption;

/**
 * Receives messages under leases, for a share consumer.
 *
 * @param limit 0 receives none, and waits up to {@code waitMs} until there may be some. Any other does not wait.
 * @param leaseMs 0 leaves it to the subscription
 */
public record Receive(int subscription, int limit, long waitMs, long leaseMs) implements Body {

    public Receive {
        Consumption.checkLease(leaseMs, 0);
    }

    public static Receive read(ByteBuf in) {
        return new Receive(in.readInt(), Bytes.readCount(in), in.readLong(), in.readLong());
    }

    @Override
    public void write(ByteBuf out) {
        Bytes.writeVarlong(out.writeInt(subscription), limit);
        out.writeLong(waitMs).writeLong(leaseMs);
    }
}
