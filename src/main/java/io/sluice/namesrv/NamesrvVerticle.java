package io.sluice.namesrv;

import io.sluice.cluster.RouteTable;
import io.sluice.security.SecureListener;
import io.sluice.wire.frame.Connection;
import io.sluice.wire.server.FrameServer;
import io.sluice.wire.server.Http2Service;
import io.sluice.wire.server.Protocol;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Serves routes to both kinds of client, and tells Sluice clients when they change. It passes HTTP/2 connections on.
 */
public final class NamesrvVerticle extends VerticleBase {
    private final String host;
    private final RouteTable routes;
    private final RouteWatches watches;
    private final SecureListener secureListener;
    private final BiFunction<Connection, Context, Protocol> remoting;
    private final Function<Context, Http2Service> http2;
    private @Nullable FrameServer server;
    private volatile int port;

    /** It serves one listener's routes on one port. {@code remoting} makes the handler for RocketMQ's requests. */
    public NamesrvVerticle(
            String host,
            int port,
            RouteTable routes,
            RouteWatches watches,
            SecureListener secureListener,
            BiFunction<Connection, Context, Protocol> remoting,
            Function<Context, Http2Service> http2) {
        this.http2 = http2;
        this.secureListener = secureListener;
        this.host = host;
        this.port = port;
        this.routes = routes;
        this.watches = watches;
        this.remoting = remoting;
    }

    /** Once started, the port that was picked for a negative one, as in {@link FrameServer#listen}. */
    public int port() {
        return port;
    }

    @Override
    public Future<?> start() {
        server = secureListener
                .server(
                        vertx,
                        (connection, visitor) -> new SecureListener.Protocols(
                                new RouteCalls(routes, watches, connection, context),
                                remoting.apply(connection, context)))
                .alsoServing(http2.apply(context));
        return server.listen(host, port, routes.listener().isEmpty() ? "namesrvPort" : "namesrvListeners")
                .onSuccess(actual -> port = actual);
    }

    @Override
    public Future<?> stop() {
        return server == null ? Future.succeededFuture() : server.stop();
    }
}
