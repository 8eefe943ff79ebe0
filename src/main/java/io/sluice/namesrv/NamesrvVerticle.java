package io.sluice.namesrv;

import io.sluice.cluster.RouteTable;
import io.sluice.wire.server.FrameServer;
import io.sluice.wire.server.Protocol;
import io.sluice.wire.server.Responder;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import org.jspecify.annotations.Nullable;

/** Serves routes to both kinds of client, and tells Sluice clients when they change. */
public final class NamesrvVerticle extends VerticleBase {
    private final String host;
    private final RouteTable routes;
    private final Protocol stock;
    private @Nullable FrameServer server;
    private volatile int port;

    /** {@code stock} answers RocketMQ's clients, on every connection. */
    public NamesrvVerticle(String host, int port, RouteTable routes, Protocol stock) {
        this.host = host;
        this.port = port;
        this.routes = routes;
        this.stock = stock;
    }

    /** Once started, the port that was picked for 0. */
    public int port() {
        return port;
    }

    @Override
    public Future<?> start() {
        RouteWatches watches = new RouteWatches();
        routes.listen(new RouteTable.Listener() {
            @Override
            public void onTopicChanged(String topic) {
                context.runOnContext(ignored -> watches.changed(topic));
            }

            @Override
            public void onBrokersChanged() {
                context.runOnContext(ignored -> watches.allChanged());
            }
        });
        server = new FrameServer(
                vertx, connection -> new Responder(connection, new RouteCalls(routes, watches, connection), stock));
        return server.listen(host, port, "namesrvPort").onSuccess(actual -> port = actual);
    }

    @Override
    public Future<?> stop() {
        return server == null ? Future.succeededFuture() : server.stop();
    }
}
