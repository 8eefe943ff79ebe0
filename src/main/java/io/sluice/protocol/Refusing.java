package io.sluice.protocol;

import io.sluice.model.SluiceException;
import io.sluice.protocol.remoting.codec.Responses;
import io.sluice.wire.call.Call;
import io.sluice.wire.frame.Connection;
import io.sluice.wire.frame.Frame;
import io.sluice.wire.server.Protocol;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.util.function.Supplier;

/** Refuses every request, and hangs up. A Sluice client backs off then, until its route changes. */
record Refusing(Connection connection, Context context, Supplier<SluiceException> refusal) implements Protocol {
    @Override
    public Future<Frame> handle(Frame request) {
        context.runOnContext(answered -> connection.closeWhenWritten());
        return Future.failedFuture(refusal.get());
    }

    @Override
    public Frame refuse(Frame request, SluiceException failure) {
        return Call.covers(request) ? Call.failure(request, failure) : Responses.refusal(request, failure);
    }
}
