package io.sluice.wire.frame;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import org.jspecify.annotations.Nullable;

/**
 * The writing half of a connection. Frames sent in one turn of the event loop share a buffer and a system call.
 *
 * <p>It keeps two counts of unwritten bytes. The total decides whether flow-controlled (paced) senders should wait. The
 * bytes of responses, which have no flow control, decide whether to stop reading requests. With one count, a consumer
 * that is always receiving would never have its commits read.
 */
final class Outbox {
    private static final int WRITABLE_BELOW_BYTES = 512 << 10;
    private static final int STOP_READING_AT_BYTES = 1 << 20;
    private static final int GIVE_UP_AT_BYTES = 80 << 20;

    /** A larger body is handed to the socket as it is. */
    private static final int COPY_BELOW_BYTES = 8 << 10;

    private static final int GATHER_BYTES = 64 << 10;

    private final Channel channel;
    private final Runnable onDrained;
    private final Runnable flush = this::flush;

    private @Nullable ByteBuf gathered;
    private int gatheredUnpacedBytes;
    private long backlogBytes;
    private long unpacedBytes;
    private boolean flushScheduled;

    /** {@code onDrained} runs when either count may have fallen below its mark. */
    Outbox(Channel channel, Runnable onDrained) {
        this.channel = channel;
        this.onDrained = onDrained;
    }

    boolean isWritable() {
        return backlogBytes < WRITABLE_BELOW_BYTES;
    }

    long backlogBytes() {
        return backlogBytes;
    }

    boolean hasTooManyAnswers() {
        return unpacedBytes >= STOP_READING_AT_BYTES;
    }

    void add(Frame frame, boolean paced) {
        ByteBuf body = frame.body();
        if (!channel.isActive() || unpacedBytes >= GIVE_UP_AT_BYTES) {
            body.release();
            channel.close().addListener(ChannelFutureListener.CLOSE_ON_FAILURE);
            return;
        }
        if (gathered == null) {
            gathered = channel.alloc().ioBuffer(1024);
        }
        ByteBuf out = gathered;
        int start = out.writerIndex();
        FrameCodec.writeHead(frame, out);
        boolean copy = body.readableBytes() < COPY_BELOW_BYTES;
        if (copy) {
            out.writeBytes(body);
            body.release();
        }
        gatheredUnpacedBytes += count(out.writerIndex() - start, paced);
        if (!copy || out.writerIndex() >= GATHER_BYTES) {
            writeGathered();
        }
        if (!copy) {
            write(body, count(body.readableBytes(), paced));
        }
        if (!flushScheduled) {
            flushScheduled = true;
            channel.eventLoop().execute(flush);
        }
    }

    void flush() {
        flushScheduled = false;
        writeGathered();
        channel.flush();
    }

    /** Returns how many of the bytes are unpaced. */
    private int count(int bytes, boolean paced) {
        int unpaced = paced ? 0 : bytes;
        backlogBytes += bytes;
        unpacedBytes += unpaced;
        return unpaced;
    }

    private void writeGathered() {
        ByteBuf out = gathered;
        if (out != null) {
            int unpaced = gatheredUnpacedBytes;
            gathered = null;
            gatheredUnpacedBytes = 0;
            write(out, unpaced);
        }
    }

    private void write(ByteBuf buffer, int unpaced) {
        int bytes = buffer.readableBytes();
        channel.write(buffer).addListener(done -> {
            boolean wasWritable = isWritable();
            boolean hadTooMany = hasTooManyAnswers();
            backlogBytes -= bytes;
            unpacedBytes -= unpaced;
            if (wasWritable != isWritable() || hadTooMany != hasTooManyAnswers()) {
                onDrained.run();
            }
        });
    }
}
