package io.sluice.wire;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;

/** The body of a call. One that writes itself has a static {@code read} that undoes {@link #write}. */
public interface Body {
    Body EMPTY = out -> {};

    void write(ByteBuf out);

    /** The caller releases the result. */
    default ByteBuf encode(ByteBufAllocator allocator) {
        ByteBuf out = allocator.ioBuffer(expectedBytes());
        write(out);
        return out;
    }

    /** A guess that saves growing the buffer. */
    default int expectedBytes() {
        return 128;
    }
}
