package io.sluice.protocol.grpc;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOutboundHandlerAdapter;
import io.netty.channel.ChannelPromise;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Joins the small writes of one turn of the event loop into one buffer and one system call. A response is six buffers
 * of a few bytes each, and Vert.x flushes it twice.
 */
final class WriteCoalescer extends ChannelOutboundHandlerAdapter {
    private static final int COPY_BELOW_BYTES = 1 << 10;
    private static final int GATHER_BYTES = 16 << 10;

    private @Nullable ByteBuf gathered;
    private List<ChannelPromise> promises = new ArrayList<>();
    private boolean flushScheduled;

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // it is the caller's promise
    public void write(ChannelHandlerContext pipeline, Object message, ChannelPromise promise) {
        if (!(message instanceof ByteBuf bytes) || bytes.readableBytes() >= COPY_BELOW_BYTES) {
            writeGathered(pipeline);
            pipeline.write(message, promise);
            return;
        }
        if (gathered == null) {
            gathered = pipeline.alloc().ioBuffer(2 * COPY_BELOW_BYTES);
        }
        int size = gathered.writeBytes(bytes).readableBytes();
        bytes.release();
        promises.add(promise);
        if (size >= GATHER_BYTES) {
            writeGathered(pipeline);
        }
    }

    @Override
    public void flush(ChannelHandlerContext pipeline) {
        if (!flushScheduled) {
            flushScheduled = true;
            pipeline.executor().execute(() -> flushNow(pipeline));
        }
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // it is the caller's promise
    public void close(ChannelHandlerContext pipeline, ChannelPromise promise) {
        flushNow(pipeline);
        pipeline.close(promise);
    }

    @Override
    public void handlerRemoved(ChannelHandlerContext pipeline) {
        writeGathered(pipeline);
    }

    private void flushNow(ChannelHandlerContext pipeline) {
        flushScheduled = false;
        writeGathered(pipeline);
        pipeline.flush();
    }

    private void writeGathered(ChannelHandlerContext pipeline) {
        ByteBuf bytes = gathered;
        if (bytes == null) {
            return;
        }
        List<ChannelPromise> waiting = promises;
        gathered = null;
        promises = new ArrayList<>();
        ChannelFuture written = pipeline.write(bytes);
        written.addListener(done -> {
            for (ChannelPromise promise : waiting) {
                if (done.isSuccess()) {
                    promise.trySuccess();
                } else {
                    promise.tryFailure(done.cause());
                }
            }
        });
    }
}
