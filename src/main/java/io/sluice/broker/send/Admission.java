package io.sluice.broker.send;

import io.sluice.catalog.access.Right;
import io.sluice.security.RequiredPermission;
import io.sluice.security.SecurityContext;
import io.sluice.wire.batch.Batch;
import io.sluice.wire.frame.Connection;
import io.vertx.core.Vertx;
import org.jspecify.annotations.Nullable;

/** Holds one connection's sends to its rights and quotas. It slows a sender down by not reading its next request. */
public final class Admission implements Sender.Toll {
    private final SecurityContext visitor;
    private final Connection connection;
    private final Vertx vertx;

    public Admission(SecurityContext visitor, Connection connection, Vertx vertx) {
        this.visitor = visitor;
        this.connection = connection;
        this.vertx = vertx;
    }

    @Override
    public void take(String topic, Batch batch) {
        if (visitor.isGuarded()) {
            visitor.check(RequiredPermission.topic(Right.PUBLISH, topic));
        }
        long waitMs = visitor.charge(topic, batch.count(), batch.sizeBytes());
        if (waitMs > 0) {
            connection.hold();
            vertx.setTimer(waitMs, paid -> connection.resume());
        }
    }

    @Override
    public @Nullable String user() {
        return visitor.name();
    }
}
