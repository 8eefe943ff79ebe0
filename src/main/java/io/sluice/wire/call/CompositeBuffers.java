package io.sluice.wire.call;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.CompositeByteBuf;
import io.sluice.wire.Bytes;
import io.sluice.wire.batch.Batch;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;

/** Builds a body that carries batches. A large batch is not copied, but retained until the body is released. */
final class CompositeBuffers {
    /** A smaller one costs less to copy than to write as a piece of its own. */
    private static final int SHARE_FROM_BYTES = 16 << 10;

    /** Writes a body, and leaves each of its batches to {@code batches}. */
    interface Layout {
        void write(ByteBuf out, BiConsumer<Batch, ByteBuf> batches);
    }

    private record Shared(int at, Batch batch) {}

    private final List<Shared> shared = new ArrayList<>(0);

    private CompositeBuffers() {}

    /** {@code expectedBytes} need count only the {@link #copiedBytes} of each batch. */
    static ByteBuf encode(ByteBufAllocator allocator, int expectedBytes, Layout body) {
        ByteBuf out = allocator.ioBuffer(expectedBytes);
        CompositeBuffers pieces = new CompositeBuffers();
        body.write(out, pieces::add);
        return pieces.join(out, allocator);
    }

    static int copiedBytes(Batch batch) {
        return batch.sizeBytes() < SHARE_FROM_BYTES ? batch.sizeBytes() : 0;
    }

    /** As {@link Batch#write}. */
    private void add(Batch batch, ByteBuf out) {
        if (batch.sizeBytes() < SHARE_FROM_BYTES) {
            batch.write(out);
        } else {
            Bytes.writeVarlong(out, batch.sizeBytes());
            shared.add(new Shared(out.writerIndex(), batch));
        }
    }

    /** Takes over {@code out}, which has all the rest. */
    private ByteBuf join(ByteBuf out, ByteBufAllocator allocator) {
        if (shared.isEmpty()) {
            return out;
        }
        CompositeByteBuf whole = allocator.compositeDirectBuffer(2 * shared.size() + 1);
        for (Shared each : shared) {
            whole.addComponent(true, out.readRetainedSlice(each.at() - out.readerIndex()));
            whole.addComponent(
                    true, each.batch().bytes().retainedSlice(0, each.batch().sizeBytes()));
        }
        return whole.addComponent(true, out);
    }
}
