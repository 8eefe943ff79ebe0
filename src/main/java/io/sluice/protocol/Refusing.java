package io.sluice.protocol;

import io.sluice.model.SluiceException;
import io.sluice.wire.call.Call;
import io.sluice.wire.frame.Connection;
import io.sluice.wire.frame.Frame;
import io.sluice.wire.server.Protocol;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.util.function.Supplier;

/** Refuses a Sluice client's calls. That client backs off from a server that hangs up, until its route changes. */
record Refusing(Connection connection, Context context, Supplier<SluiceException> refusal) implements Protocol {
    @Override
    public Future<Frame> handle(Frame request) {
        context.runOnContext(answered -> connection.closeWhenWritten());
        return Future.failedFuture(refusal.get());
    }

    @Override
    public Frame refuse(Frame request, SluiceException failure) {
        return Call.failure(request, failure);
    }
}
