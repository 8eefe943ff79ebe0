package io.sluice.wire.server;

import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.wire.call.Call;
import io.sluice.wire.frame.Connection;
import io.sluice.wire.frame.Frame;
import io.vertx.core.Future;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gives each request to its protocol, and sees that it gets exactly one response, whatever happens. */
public final class Responder implements Connection.Listener {
    private static final Logger LOG = LoggerFactory.getLogger(Responder.class);

    private final Connection connection;
    private final Protocol sluice;
    private final Protocol remoting;
    private int unanswered;
    private boolean stopping;

    /** {@code sluice} gets the Sluice client's calls, and {@code remoting} all other requests. */
    public Responder(Connection connection, Protocol sluice, Protocol remoting) {
        this.connection = connection;
        this.sluice = sluice;
        this.remoting = remoting;
    }

    @Override
    public void onFrame(Frame request) {
        if (request.kind() == Frame.Kind.RESPONSE) {
            remoting.onResponse(request); // the Sluice client is asked nothing that needs one
            return;
        }
        Protocol protocol = Call.covers(request) ? sluice : remoting;
        unanswered++;
        Frame head = request.head();
        handle(protocol, request).onComplete((response, failure) -> answer(protocol, head, response, failure));
    }

    @Override
    public void onWritable() {
        sluice.onWritable();
        remoting.onWritable();
    }

    @Override
    public void onClose() {
        sluice.onClose();
        remoting.onClose();
    }

    void onTick() {
        sluice.onTick();
        remoting.onTick();
    }

    /** Answers that request with a refusal, and then closes the connection. */
    void refuseAndClose(Frame request, SluiceException reason) {
        connection.answer(request, (Call.covers(request) ? sluice : remoting).refuse(request, reason));
        connection.closeWhenWritten();
    }

    /** Closes the connection once every request that was read has been answered. */
    void stop() {
        sluice.onStopping();
        remoting.onStopping();
        stopping = true;
        closeIfDone();
    }

    private static Future<Frame> handle(Protocol protocol, Frame request) {
        try {
            return protocol.handle(request);
        } catch (RuntimeException e) {
            return Future.failedFuture(e);
        }
    }

    private void answer(Protocol protocol, Frame request, Frame response, @Nullable Throwable failure) {
        if (failure == null) {
            connection.answer(request, response);
        } else {
            SluiceException refusal = SluiceException.from(failure);
            if (refusal.code() == ErrorCode.INTERNAL) {
                LOG.error("Request {} from {} failed", request.code(), connection.remoteAddress(), failure);
            }
            connection.answer(request, protocol.refuse(request, refusal));
        }
        unanswered--;
        closeIfDone();
    }

    private void closeIfDone() {
        if (stopping && unanswered == 0) {
            connection.closeWhenWritten();
        }
    }
}
