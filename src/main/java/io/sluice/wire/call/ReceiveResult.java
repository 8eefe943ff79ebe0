package io.sluice.wire.call;

import io.netty.buffer.ByteBuf;
import io.sluice.wire.Body;
import io.sluice.wire.Bytes;
import io.sluice.wire.Consumption;
import io.sluice.wire.batch.StoredBatch;
import java.util.List;

/** The messages that a {@link ReceiveCall} got. */
public record ReceiveResult(List<Lease> leases) implements Body {
    /**
     * One message, as a batch of one whose attempts are the failures so far.
     *
     * @param leftMs until its lease lapses
     * @param bodyError why it has no body; empty if it has one
     */
    public record Lease(long id, int queue, long leftMs, String bodyError, StoredBatch message) {
        private static Lease read(ByteBuf in) {
            return new Lease(in.readLong(), in.readInt(), in.readLong(), Bytes.readText(in), StoredBatch.read(in));
        }

        private void write(ByteBuf out) {
            Bytes.writeText(out.writeLong(id).writeInt(queue).writeLong(leftMs), bodyError);
            message.write(out);
        }
    }

    /** The batches are slices of {@code in}, and their checksums have not been checked. */
    public static ReceiveResult read(ByteBuf in) {
        return new ReceiveResult(Bytes.readList(in, Consumption.MAX_RECEIVED, Lease::read));
    }

    @Override
    public void write(ByteBuf out) {
        Bytes.writeList(out, leases, Lease::write);
    }
}
