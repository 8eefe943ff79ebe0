package io.sluice.wire.call;

import io.netty.buffer.ByteBuf;
import io.sluice.model.ErrorCode;
import io.sluice.model.Limits;
import io.sluice.model.SluiceException;
import io.sluice.wire.Bytes;

/**
 * Borrows messages for a member of a shared group.
 *
 * @param limit 0 takes none, and waits up to {@code waitMs} until there may be some. Any other does not wait.
 * @param leaseMs 0 leaves it to the subscription
 */
public record Receive(int subscription, int limit, long waitMs, long leaseMs) implements Body {
    /** A larger limit counts as this. */
    public static final int MAX_MESSAGES = 1000;

    public Receive {
        checkLease(leaseMs, 0);
    }

    /** Throws {@code INVALID_REQUEST} unless it is from {@code minMs} to the limit. */
    public static long checkLease(long leaseMs, long minMs) {
        if (leaseMs < minMs || leaseMs > Limits.MAX_LEASE_MS) {
            throw new SluiceException(
                    ErrorCode.INVALID_REQUEST,
                    "A lease of %s ms is out of range. It must be from 1 to %s ms."
                            .formatted(leaseMs, Limits.MAX_LEASE_MS));
        }
        return leaseMs;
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
