package io.sluice.wire.batch;

import io.netty.buffer.ByteBuf;
import java.util.function.BiConsumer;

/** A batch, and where and when it was stored. */
public record StoredBatch(long firstOffset, long storeTimeMs, Batch batch) {
    public static StoredBatch read(ByteBuf in) {
        return new StoredBatch(in.readLong(), in.readLong(), Batch.read(in));
    }

    public void write(ByteBuf out) {
        write(out, Batch::write);
    }

    public void write(ByteBuf out, BiConsumer<Batch, ByteBuf> batches) {
        batches.accept(batch, out.writeLong(firstOffset).writeLong(storeTimeMs));
    }
}
