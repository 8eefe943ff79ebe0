package io.sluice.client.internal.consume;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.sluice.model.Compression;
import io.sluice.model.SluiceException;
import io.sluice.wire.batch.BatchCursor;
import io.sluice.wire.batch.Compressors;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * A message's body as it was stored, which is expanded only when it is read.
 *
 * @param bytes on the heap, so they need no release
 * @param damage why the body cannot be read; null if it can
 */
record Payload(
        ByteBuf bytes, Compression compression, @Nullable SluiceException damage) {
    static Payload at(BatchCursor message) {
        try {
            return new Payload(message.storedBody(), message.bodyCompression(), null);
        } catch (SluiceException damaged) {
            return unreadable(damaged);
        }
    }

    static Payload unreadable(SluiceException damage) {
        return new Payload(Unpooled.EMPTY_BUFFER, Compression.NONE, damage);
    }

    /** A new array. */
    byte[] read() {
        if (damage != null) {
            throw new SluiceException(damage.code(), damage.getMessage(), damage);
        }
        return compression == Compression.NONE
                ? ByteBufUtil.getBytes(bytes)
                : Compressors.expand(compression, bytes, BatchCursor.MAX_EXPANDED_BODY_BYTES);
    }

    ByteBuffer view() {
        return damage == null && compression == Compression.NONE ? bytes.nioBuffer() : ByteBuffer.wrap(read());
    }

    /** A copy that does not keep the rest of its batch in memory. */
    Payload detached() {
        return new Payload(Unpooled.wrappedBuffer(ByteBufUtil.getBytes(bytes)), compression, damage);
    }
}
