package io.sluice.wire.server;

import io.sluice.model.ErrorCode;
import io.sluice.wire.frame.Connection;
import io.sluice.wire.frame.Frame;
import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Applies a server's limits to one connection, and passes its frames on. Time is counted in the server's ticks. */
final class ConnectionHandler implements Connection.Listener, BufferBudget.Holder {
    static final int TICK_MS = 500;

    private static final Logger LOG = LoggerFactory.getLogger(ConnectionHandler.class);

    /** A frame that makes others wait for buffer space may arrive slowly for at most this many ticks. */
    private static final int MAX_SLOW_TICKS = 3;

    private static final int SLOW_BELOW_BYTES_PER_TICK = 64 << 10;

    private final Connection connection;
    private final Responder responder;
    private final ReceiveBufferPool pool;
    private final BufferBudget.Account buffers;
    private final int maxHalfSentTicks;
    private boolean needsTls;
    private ReceiveBufferPool.@Nullable Claim claim;
    private int arrivedBytes;
    private int arrivedByLastTick;
    private int halfSentTicks;
    private int slowTicks;

    ConnectionHandler(
            Connection connection,
            Responder responder,
            ReceiveBufferPool pool,
            BufferBudget budget,
            ConnectionLimiter limiter) {
        this.connection = connection;
        this.responder = responder;
        this.pool = pool;
        this.buffers = budget.open(this);
        this.maxHalfSentTicks = limiter.idleSeconds() * 1000 / 2 / TICK_MS;
        this.needsTls = limiter.needsTls();
    }

    @Override
    public void onFrame(Frame frame) {
        if (arrivedBytes > 0) {
            forgetPart();
        }
        if (needsTls && !connection.isEncrypted()) {
            responder.refuseAndClose(
                    frame,
                    ErrorCode.UNAUTHENTICATED.exception("This port accepts only TLS. Turn on TLS in the client."));
            return;
        }
        needsTls = false;
        responder.onFrame(frame);
    }

    @Override
    public void onPartOfFrame(int frameBytes, int arrived) {
        arrivedBytes = arrived;
        if (claim == null && frameBytes > ReceiveBufferPool.FREE_BYTES) {
            claim = pool.claim(connection, frameBytes);
        }
    }

    @Override
    public void onWritable() {
        responder.onWritable();
    }

    @Override
    public void onBuffered() {
        buffers.onBuffered();
    }

    @Override
    public void onClose() {
        buffers.close();
        forgetPart();
        responder.onClose();
    }

    @Override
    public long bufferedBytes() {
        return connection.bufferedBytes();
    }

    @Override
    public InetSocketAddress remoteAddress() {
        return connection.remoteAddress();
    }

    @Override
    public void close() {
        connection.close();
    }

    void onTick() {
        if (!connection.isOpen()) {
            forgetPart(); // it may have been waiting for buffer space
        } else if (arrivedBytes > 0 && !connection.isHeld()) {
            watchPart();
        }
        buffers.onTick();
        responder.onTick();
    }

    void stop() {
        responder.stop();
    }

    private void watchPart() {
        slowTicks = arrivedBytes - arrivedByLastTick < SLOW_BELOW_BYTES_PER_TICK ? slowTicks + 1 : 0;
        arrivedByLastTick = arrivedBytes;
        boolean isInTheWay = slowTicks >= MAX_SLOW_TICKS && claim != null && claim.keepsOthersWaiting();
        if (++halfSentTicks > maxHalfSentTicks || isInTheWay) {
            LOG.warn(
                    "Closed the connection with {}, which stalled in the middle of a frame",
                    connection.remoteAddress());
            connection.close();
        }
    }

    private void forgetPart() {
        ReceiveBufferPool.Claim held = claim;
        claim = null;
        arrivedBytes = 0;
        arrivedByLastTick = 0;
        halfSentTicks = 0;
        slowTicks = 0;
        if (held != null) {
            held.release();
        }
    }
}
