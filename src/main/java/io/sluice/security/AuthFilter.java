package io.sluice.security;

import io.sluice.model.SluiceException;
import io.sluice.wire.frame.Connection;
import io.sluice.wire.frame.Frame;
import io.sluice.wire.server.Protocol;
import io.vertx.core.Future;

/** Passes on only the requests that the authorizer allows, and closes a connection that has lost its permissions. */
record AuthFilter(Connection connection, SecurityContext security, Authorizer authorizer, Protocol protocol)
        implements Protocol {
    @Override
    public Future<Frame> handle(Frame request) {
        if (security.hasTooManyAnonymousRequests()) {
            connection.closeWhenWritten();
            connection.close(); // one that does not read must not keep its refusals in memory
        }
        Frame answer = authorizer.inspect(request, security);
        String user = security.name();
        if (user != null) {
            connection.identify(user);
        }
        return answer != null ? Future.succeededFuture(answer) : protocol.handle(request);
    }

    @Override
    public Frame refuse(Frame request, SluiceException failure) {
        return protocol.refuse(request, failure);
    }

    @Override
    public void onTick() {
        if (!security.isStillAuthorized()) {
            connection.close();
        }
        protocol.onTick();
    }

    @Override
    public void onResponse(Frame response) {
        protocol.onResponse(response);
    }

    @Override
    public void onWritable() {
        protocol.onWritable();
    }

    @Override
    public void onStopping() {
        protocol.onStopping();
    }

    @Override
    public void onClose() {
        protocol.onClose();
    }
}
