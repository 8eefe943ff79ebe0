package io.sluice.protocol;

import io.sluice.broker.api.CallerContext;
import io.sluice.security.SecurityContext;
import io.sluice.wire.frame.Connection;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;

/** A socket's client, as the broker sees it. */
record ConnectionCaller(Connection connection, SecurityContext principal, Context context) implements CallerContext {
    @Override
    public InetSocketAddress address() {
        return connection.remoteAddress();
    }

    @Override
    public @Nullable String user() {
        return connection.user();
    }

    @Override
    public void hold() {
        connection.hold();
    }

    @Override
    public void resume() {
        connection.resume();
    }

    @Override
    public <T> Future<T> holdUntil(Future<T> step) {
        return connection.holdUntil(step);
    }

    @Override
    public boolean isWritable() {
        return connection.isWritable();
    }

    @Override
    public boolean isOpen() {
        return connection.isOpen();
    }

    @Override
    public Future<Void> closed() {
        return connection.closed();
    }
}
