package io.sluice.wire.call;

import io.netty.buffer.ByteBuf;

/** The body of a call. Each has a static {@code read} that undoes {@link #write}. */
public interface Body {
    Body EMPTY = out -> {};

    void write(ByteBuf out);

    /** A guess that saves growing the buffer. */
    default int expectedBytes() {
        return 128;
    }
}
