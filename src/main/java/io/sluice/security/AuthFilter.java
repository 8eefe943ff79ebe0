package io.sluice.security;

import io.sluice.model.SluiceException;
import io.sluice.wire.frame.Connection;
import io.sluice.wire.frame.Frame;
import io.sluice.wire.server.Protocol;
import io.vertx.core.Future;

/** Lets a protocol see only the requests that pass its checkpoint, and ends a connection that has lost its rights. */
record AuthFilter(Connection connection, SecurityContext visitor, Authorizer checkpoint, Protocol inside)
        implements Protocol {
    @Override
    public Future<Frame> handle(Frame request) {
        if (visitor.hasAskedTooOftenAsNobody()) {
            connection.closeWhenWritten();
            connection.close(); // one that does not read must not keep its refusals in memory
        }
        Frame answer = checkpoint.inspect(request, visitor);
        String user = visitor.name();
        if (user != null) {
            connection.identify(user);
        }
        return answer != null ? Future.succeededFuture(answer) : inside.handle(request);
    }

    @Override
    public Frame refuse(Frame request, SluiceException failure) {
        return inside.refuse(request, failure);
    }

    @Override
    public void onTick() {
        if (!visitor.isStillWelcome()) {
            connection.close();
        }
        inside.onTick();
    }

    @Override
    public void onResponse(Frame response) {
        inside.onResponse(response);
    }

    @Override
    public void onWritable() {
        inside.onWritable();
    }

    @Override
    public void onStopping() {
        inside.onStopping();
    }

    @Override
    public void onClose() {
        inside.onClose();
    }
}
