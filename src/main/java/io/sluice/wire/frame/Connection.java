package io.sluice.wire.frame;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.ByteToMessageDecoder;
import io.netty.handler.ssl.SslHandler;
import io.sluice.model.SluiceException;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.internal.ContextInternal;
import io.vertx.core.internal.net.NetSocketInternal;
import io.vertx.core.net.NetSocket;
import java.net.InetSocketAddress;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A socket that carries frames, for clients and servers alike. It belongs to the socket's event loop: call it there,
 * and it calls its listener there.
 *
 * <p>It uses Vert.x's internal API, because the public one copies every read to the heap.
 */
public final class Connection {
    private static final Logger LOG = LoggerFactory.getLogger(Connection.class);

    /** The most that one read of the socket brings, except into a larger frame's own buffer. */
    private static final int READ_BYTES = 64 << 10;

    /** What a connection tells its owner. */
    public interface Listener {
        /** If this throws, the connection is closed. */
        void onFrame(Frame frame);

        /** After each read that leaves a frame incomplete. */
        default void onPartOfFrame(int frameBytes, int arrivedBytes) {}

        /** {@link #isWritable} may have become true again. */
        default void onWritable() {}

        /** {@link #bufferedBytes} may have grown. */
        default void onBuffered() {}

        /** Called once, after the last frame. Frames that the peer sent just before it closed are not dropped. */
        default void onClose() {}
    }

    private final ContextInternal context;
    private final Channel channel;
    private volatile InetSocketAddress remoteAddress;
    private final Outbox outbox;
    private final FrameReads reads = new FrameReads(this::restOfFrame);
    private final Promise<Void> closed = Promise.promise();

    private @Nullable Listener listener;
    private @Nullable String user;
    private ByteBuf unread = Unpooled.EMPTY_BUFFER;
    private int holds;
    private boolean dispatching;
    private boolean discarding;
    private boolean ended;

    private Connection(NetSocket socket) {
        context = ContextInternal.current();
        channel = channelOf(socket);
        remoteAddress = (InetSocketAddress) channel.remoteAddress();
        outbox = new Outbox(channel, () -> context.runOnContext(ignored -> onDrained()));
    }

    /** Takes over a socket that has just connected. Call it on the context that the socket was given to. */
    public static Connection open(NetSocket socket, Function<Connection, Listener> listeners) {
        Connection connection = new Connection(socket);
        connection.listener = listeners.apply(connection);
        if (connection.channel.isActive()) {
            connection.channel.config().setRecvByteBufAllocator(connection.reads);
            connection.channel.pipeline().addBefore("handler", "frames", connection.new Inbound());
        } else {
            connection.ended = true;
            connection.context.runOnContext(ignored -> connection.dispatch());
        }
        return connection;
    }

    public static Channel channelOf(NetSocket socket) {
        return ((NetSocketInternal) socket).channelHandlerContext().channel();
    }

    /** Makes a step run as the current context's own, though Netty calls it directly. It runs at once. */
    public static Runnable onCurrentContext(Runnable step) {
        ContextInternal context = ContextInternal.current();
        return () -> context.dispatch(step);
    }

    public InetSocketAddress remoteAddress() {
        return remoteAddress;
    }

    /** For a connection on which another node passes on that client's requests. */
    public void actFor(InetSocketAddress client) {
        remoteAddress = client;
    }

    public int localPort() {
        return ((InetSocketAddress) channel.localAddress()).getPort();
    }

    public boolean isEncrypted() {
        return channel.pipeline().get(SslHandler.class) != null;
    }

    /** The authenticated user, if there is one. */
    public @Nullable String user() {
        return user;
    }

    public void identify(String name) {
        user = name;
    }

    public ByteBufAllocator allocator() {
        return channel.alloc();
    }

    /** Sends an answer or a notice, and releases its body. While too many go unread, no more requests are read. */
    public void send(Frame frame) {
        outbox.add(frame, false);
        reportBuffers();
    }

    /** As {@link #send}, for a caller that bounds what it sends by itself, such as by {@link #isWritable}. */
    public void sendPaced(Frame frame) {
        outbox.add(frame, true);
        reportBuffers();
    }

    /** Sends the response, unless the request was one-way. */
    public void answer(Frame request, Frame response) {
        if (request.kind() == Frame.Kind.ONE_WAY) {
            response.body().release();
        } else {
            send(response);
        }
    }

    /** Whether the peer is keeping up with what it is sent. */
    public boolean isWritable() {
        return outbox.isWritable();
    }

    /**
     * The bytes that wait to be written or dispatched. A frame larger than two reads is counted by the listener
     * instead.
     */
    public long bufferedBytes() {
        return discarding ? 0 : outbox.backlogBytes() + Math.min(unread.capacity(), 2 * READ_BYTES);
    }

    public boolean isOpen() {
        return channel.isActive();
    }

    /** Stops handing over frames, and reading the socket, until every hold has had its {@link #resume}. */
    public void hold() {
        holds++;
    }

    public void resume() {
        holds--;
        dispatch();
    }

    /** Makes later requests wait behind this step, which must complete on this connection's event loop. */
    public <T> Future<T> holdUntil(Future<T> step) {
        if (!step.isComplete()) {
            hold();
            // On a later turn, so that whatever the caller chains to the step comes first.
            step.onComplete(done -> context.runOnContext(later -> resume()));
        }
        return step;
    }

    /** Whether frames may be waiting unread because of a {@link #hold}. */
    public boolean isHeld() {
        return holds > 0;
    }

    /** Closes at once, dropping what has not been written or handed over. */
    public void close() {
        discarding = true;
        // Past Vert.x's handler, which would first wait for a peer that may never read again.
        ChannelHandlerContext first = channel.pipeline().firstContext();
        (first == null ? channel.close() : first.close()).addListener(ChannelFutureListener.CLOSE_ON_FAILURE);
    }

    /** Closes once the socket has taken everything that was sent. */
    public void closeWhenWritten() {
        outbox.flush();
        channel.writeAndFlush(Unpooled.EMPTY_BUFFER).addListener(ChannelFutureListener.CLOSE);
    }

    /** Completes after {@link Listener#onClose}. */
    public Future<Void> closed() {
        return closed.future();
    }

    private void reportBuffers() {
        if (listener != null) {
            listener.onBuffered();
        }
    }

    private void onDrained() {
        dispatch();
        if (listener != null && outbox.isWritable()) {
            listener.onWritable();
        }
    }

    private boolean mayDispatch() {
        return holds == 0 && (ended || !outbox.hasTooManyAnswers());
    }

    private void dispatch() {
        Listener target = listener;
        if (dispatching || target == null) {
            return;
        }
        dispatching = true;
        try {
            for (Frame frame = nextFrame(); frame != null; frame = nextFrame()) {
                target.onFrame(frame);
            }
        } catch (SluiceException e) {
            LOG.warn("Closed the connection with {}. {}", remoteAddress, e.getMessage());
            close();
        } catch (RuntimeException e) {
            LOG.error("Closed the connection with {} after an internal error", remoteAddress, e);
            close();
        } finally {
            dispatching = false;
        }
        boolean finished = ended && holds == 0;
        compact(finished);
        if (finished) {
            listener = null;
            target.onClose();
            closed.complete();
        } else if (!ended) {
            if (mayDispatch() && unread.isReadable()) {
                target.onPartOfFrame(FrameCodec.announcedBytes(unread), unread.readableBytes());
                allocateWholeFrame();
            }
            channel.config().setAutoRead(mayDispatch());
            target.onBuffered();
        }
    }

    private @Nullable Frame nextFrame() {
        return mayDispatch() && !discarding ? FrameCodec.read(unread) : null;
    }

    /** Once the listener has let a large frame come, it gets its whole buffer, instead of one that keeps doubling. */
    private void allocateWholeFrame() {
        int frameBytes = FrameCodec.announcedBytes(unread);
        if (holds == 0 && frameBytes > READ_BYTES && unread.readableBytes() + unread.writableBytes() < frameBytes) {
            int spareBytes = isEncrypted() ? READ_BYTES : FrameCodec.PREFIX_BYTES;
            ByteBuf whole = allocator().ioBuffer(frameBytes + spareBytes).writeBytes(unread);
            unread.release();
            unread = whole;
        }
    }

    /** It ends after the next frame's prefix, so that a large one can get its own buffer before it is read. */
    private @Nullable ByteBuf restOfFrame() {
        int frameBytes = FrameCodec.announcedBytes(unread);
        int missing = frameBytes - unread.readableBytes();
        int room = Math.min(missing + FrameCodec.PREFIX_BYTES, unread.writableBytes());
        return frameBytes > READ_BYTES && missing > 0 && room >= missing && unread.isDirect() && !isEncrypted()
                ? unread.retainedSlice(unread.writerIndex(), room).clear()
                : null;
    }

    private void compact(boolean finished) {
        if (finished || discarding || !unread.isReadable()) {
            unread.release();
            unread = Unpooled.EMPTY_BUFFER;
        } else if (unread.refCnt() == 1) { // otherwise a retained body still points into it
            unread.discardSomeReadBytes();
        }
    }

    private final class Inbound extends ChannelInboundHandlerAdapter {
        private final Runnable dispatch = Connection.this::dispatch;

        @Override
        public void channelRead(ChannelHandlerContext pipeline, Object message) {
            ByteBuf read = (ByteBuf) message;
            if (reads.isInPlace(read)) {
                unread.writerIndex(unread.writerIndex() + read.readableBytes());
                read.release();
            } else {
                unread = ByteToMessageDecoder.MERGE_CUMULATOR.cumulate(pipeline.alloc(), unread, read);
            }
            context.dispatch(dispatch);
        }

        @Override
        public void channelInactive(ChannelHandlerContext pipeline) {
            ended = true;
            context.dispatch(dispatch);
            pipeline.fireChannelInactive();
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext pipeline, Throwable cause) {
            LOG.debug("The connection with {} failed", remoteAddress, cause);
            pipeline.close().addListener(ChannelFutureListener.CLOSE_ON_FAILURE);
        }
    }
}
