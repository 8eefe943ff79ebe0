package io.sluice.protocol.remoting.codec;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.Unpooled;
import io.sluice.broker.api.MessageSink;
import io.sluice.broker.api.QueuedMessage;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Collects the messages of one response. It holds no memory until the first comes. */
public final class MessageBuffer implements MessageSink {
    private final MessageWriter writer;
    private final ByteBufAllocator allocator;
    private int expectedBytes = 256;
    private @Nullable ByteBuf out;

    public MessageBuffer(MessageWriter writer, ByteBufAllocator allocator) {
        this.writer = writer;
        this.allocator = allocator;
    }

    @Override
    public void expect(int messages, int storedBytes) {
        expectedBytes = storedBytes + messages * MessageWriter.GROWTH_BYTES;
    }

    @Override
    public int add(QueuedMessage message) {
        ByteBuf to = out == null ? allocator.buffer(expectedBytes) : out;
        out = to;
        int before = to.writerIndex();
        writer.write(message, Map.of(), to);
        return to.writerIndex() - before;
    }

    /** Hands over the memory. A response may wait long for its client, and counts by its size, so none is spare. */
    public ByteBuf take() {
        ByteBuf all = Objects.requireNonNullElse(out, Unpooled.EMPTY_BUFFER);
        out = null;
        if (all.capacity() <= 2 * all.readableBytes()) {
            return all;
        }
        ByteBuf tight = allocator.buffer(all.readableBytes()).writeBytes(all);
        all.release();
        return tight;
    }
}
