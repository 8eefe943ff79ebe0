package io.sluice.wire.call;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.sluice.wire.Body;
import io.sluice.wire.Bytes;
import io.sluice.wire.batch.Batch;
import io.sluice.wire.batch.StoredBatch;
import java.util.List;
import java.util.function.BiConsumer;

/**
 * The next chunk of a queue. The broker leaves out batches with no message for the subscription's filter, and those
 * that are damaged or expired, so there may be gaps, or no batches at all. Within a batch the client filters, and skips
 * what lies before the offset that it had reached.
 *
 * @param nextOffset where the chunk ends and the next begins
 */
public record Deliver(int subscription, int queue, long token, long nextOffset, List<StoredBatch> items)
        implements Body {
    private static final int MAX_ITEMS = 100_000;
    private static final int OVERHEAD_BYTES = 32;

    /** The batches are slices of {@code in}, and their checksums have not been checked. */
    public static Deliver read(ByteBuf in) {
        return new Deliver(
                in.readInt(),
                in.readInt(),
                in.readLong(),
                in.readLong(),
                Bytes.readList(in, MAX_ITEMS, StoredBatch::read));
    }

    /** The credit that this uses up. */
    public int costBytes() {
        int bytes = OVERHEAD_BYTES;
        for (StoredBatch item : items) {
            bytes += OVERHEAD_BYTES + item.batch().sizeBytes();
        }
        return bytes;
    }

    @Override
    public void write(ByteBuf out) {
        write(out, Batch::write);
    }

    @Override
    public int expectedBytes() {
        return costBytes();
    }

    /** Encodes the same bytes, and keeps the memory of large batches until they are sent instead of copying them. */
    public Body withoutCopying() {
        return new Body() {
            @Override
            public void write(ByteBuf out) {
                Deliver.this.write(out);
            }

            @Override
            public ByteBuf encode(ByteBufAllocator allocator) {
                int bytes = OVERHEAD_BYTES;
                for (StoredBatch item : items) {
                    bytes += OVERHEAD_BYTES + CompositeBuffers.copiedBytes(item.batch());
                }
                return CompositeBuffers.encode(allocator, bytes, Deliver.this::write);
            }
        };
    }

    private void write(ByteBuf out, BiConsumer<Batch, ByteBuf> batches) {
        out.writeInt(subscription).writeInt(queue).writeLong(token).writeLong(nextOffset);
        Bytes.writeList(out, items, (item, to) -> item.write(to, batches));
    }
}
