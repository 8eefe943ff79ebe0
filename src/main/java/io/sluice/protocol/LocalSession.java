package io.sluice.protocol;

import io.sluice.broker.api.BrokerSession;
import io.sluice.broker.api.CallerContext;
import io.sluice.broker.api.SessionFactory;
import io.sluice.protocol.remoting.RemotingEndpoint;
import io.sluice.protocol.sluice.BrokerCalls;
import io.sluice.security.SecurityContext;
import io.sluice.wire.call.Call;
import io.sluice.wire.frame.Connection;
import io.sluice.wire.frame.Frame;
import io.sluice.wire.server.Protocol;
import io.vertx.core.AsyncResult;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.core.Promise;
import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;

/** A connection's session with the master in this process. It ends with the connection, or with the master's term. */
final class LocalSession implements CallerContext {
    /** Writes are answered even if they take longer. Only a client that does not read holds up its other requests. */
    private static final long DRAIN_WITHIN_MS = 500;

    private final ClientOrigin origin;
    private final Connection connection;
    private final Runnable onResumed;
    private final Promise<Void> closed = Promise.promise();
    private final Handler<AsyncResult<Frame>> onAnswered = done -> countAnswer();
    private final BrokerSession session;
    private final Protocol sluice;
    private final Protocol remoting;
    private @Nullable Promise<Void> drained;
    private int unanswered;
    private int holds;

    LocalSession(
            ClientOrigin origin,
            SessionFactory broker,
            BrokerConnections.Remoting handlers,
            RemotingEndpoint endpoint,
            Runnable onResumed) {
        this.origin = origin;
        this.connection = origin.connection();
        this.onResumed = onResumed;
        this.session = broker.connect(this, origin.listener());
        this.sluice = new BrokerCalls(connection, this, session);
        this.remoting = handlers.onMaster(connection, this, session, endpoint);
    }

    Future<Frame> handle(Frame request) {
        Future<Frame> answer = (Call.covers(request) ? sluice : remoting).handle(request);
        if (answer.isComplete()) {
            return answer;
        }
        unanswered++;
        return answer.onComplete(onAnswered);
    }

    boolean isEnding() {
        return drained != null;
    }

    /** Whether a request must wait behind an earlier one. */
    boolean isHeld() {
        return holds > 0;
    }

    void onResponse(Frame response) {
        remoting.onResponse(response);
    }

    void onWritable() {
        session.onWritable().run();
    }

    /** From now on sends are refused. */
    void stop() {
        session.stop().run();
    }

    /** Completes, on a later turn, once what it was asked has been answered. Call it once. */
    Future<?> drain() {
        Promise<Void> done = Promise.promise();
        drained = done;
        session.endWaits().run();
        context().owner().setTimer(unanswered == 0 ? 1 : DRAIN_WITHIN_MS, late -> done.tryComplete());
        return done.future();
    }

    void close() {
        if (!closed.future().isComplete()) {
            sluice.onClose();
            remoting.onClose();
            closed.complete();
        }
    }

    @Override
    public Context context() {
        return origin.context();
    }

    @Override
    public InetSocketAddress address() {
        return connection.remoteAddress();
    }

    @Override
    public SecurityContext principal() {
        return origin.principal();
    }

    @Override
    public @Nullable String user() {
        return connection.user();
    }

    @Override
    public boolean isForwarded() {
        return origin.isForwarded();
    }

    @Override
    public void hold() {
        holds++;
        connection.hold();
    }

    @Override
    public void resume() {
        if (--holds == 0) {
            onResumed.run();
        }
        connection.resume();
    }

    @Override
    public boolean isWritable() {
        return connection.isWritable();
    }

    @Override
    public boolean isOpen() {
        return connection.isOpen() && !closed.future().isComplete();
    }

    @Override
    public Future<Void> closed() {
        return closed.future();
    }

    /** The last answer is written by whoever listens next, so the session ends a turn later. */
    private void countAnswer() {
        Promise<Void> waiting = drained;
        if (--unanswered == 0 && waiting != null) {
            context().runOnContext(turn -> waiting.tryComplete());
        }
    }
}
