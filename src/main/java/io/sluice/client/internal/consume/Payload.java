package io.sluice.client.internal.consume;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.sluice.model.Compression;
import io.sluice.model.SluiceException;
import io.sluice.wire.batch.BatchCursor;
import io.sluice.wire.batch.Compressors;

/** A message's body, until someone asks for it. */
sealed interface Payload {
    /** A new array. */
    byte[] read();

    /** The same, without keeping the rest of its batch in memory. */
    Payload detached();

    int sizeBytes();

    /** The bytes are on the heap, so nobody has to release them. */
    record Stored(ByteBuf bytes, Compression compression) implements Payload {
        @Override
        public byte[] read() {
            return compression == Compression.NONE
                    ? ByteBufUtil.getBytes(bytes)
                    : Compressors.expand(compression, bytes, BatchCursor.MAX_EXPANDED_BODY_BYTES);
        }

        @Override
        public Payload detached() {
            return new Stored(Unpooled.wrappedBuffer(ByteBufUtil.getBytes(bytes)), compression);
        }

        @Override
        public int sizeBytes() {
            return bytes.readableBytes();
        }
    }

    /** The body of a message whose batch cannot be expanded. */
    record Unreadable(SluiceException cause) implements Payload {
        @Override
        public byte[] read() {
            throw new SluiceException(cause.code(), cause.getMessage(), cause);
        }

        @Override
        public Payload detached() {
            return this;
        }

        @Override
        public int sizeBytes() {
            return 0;
        }
    }
}
