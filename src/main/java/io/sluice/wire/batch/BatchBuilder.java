package io.sluice.wire.batch;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.Unpooled;
import io.netty.buffer.UnpooledByteBufAllocator;
import io.sluice.model.Attributes;
import io.sluice.model.Compression;
import java.util.ArrayList;
import java.util.List;

/** Puts messages into a {@link Batch}. It holds nothing that needs releasing, so it may be dropped at any time. */
public final class BatchBuilder {
    private static final ByteBufAllocator HEAP = new UnpooledByteBufAllocator(false);

    private final DirectoryWriter directory = new DirectoryWriter();
    private final List<ByteBuf> bodies = new ArrayList<>();
    private int bodiesLength;

    /**
     * Adds a message, or throws and stays as it was. The body is not copied before {@link #build}.
     *
     * @param compression how this one body is already compressed
     */
    public BatchBuilder add(Attributes attributes, ByteBuf body, Compression compression) {
        int start = directory.size();
        try {
            DirectoryEntry.write(directory, attributes, body.readableBytes(), compression);
            Batch.checkSize(count() + 1, (long) sizeBytes() + body.readableBytes());
        } catch (RuntimeException e) {
            directory.cutBackTo(start);
            throw e;
        }
        bodies.add(body);
        bodiesLength += body.readableBytes();
        return this;
    }

    public BatchBuilder add(Attributes attributes, byte[] body) {
        return add(attributes, Unpooled.wrappedBuffer(body), Compression.NONE);
    }

    public int count() {
        return bodies.size();
    }

    /** The size of the batch so far, without compression. */
    public int sizeBytes() {
        return Batch.DIRECTORY_AT + directory.size() + bodiesLength;
    }

    /** Without compression. The caller releases the batch's bytes. */
    public Batch build(ByteBufAllocator allocator) {
        Batch.checkSize(count(), sizeBytes());
        ByteBuf bytes = directory.copyTo(allocator
                .buffer(sizeBytes())
                .writeInt(0)
                .writeByte(Batch.VERSION)
                .writeByte(Compression.NONE.number())
                .writeInt(count())
                .writeInt(directory.size())
                .writeInt(bodiesLength));
        for (ByteBuf body : bodies) {
            bytes.writeBytes(body, body.readerIndex(), body.readableBytes());
        }
        return Batch.seal(bytes);
    }

    /** For a batch that nobody has to release. */
    public Batch buildOnHeap(Compression compression) {
        return build(HEAP).compressed(compression);
    }
}
