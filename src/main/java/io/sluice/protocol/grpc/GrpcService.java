package io.sluice.protocol.grpc;

import io.netty.handler.ssl.SslContext;
import io.sluice.broker.api.Gateway;
import io.sluice.broker.api.HeapBudget;
import io.sluice.catalog.journal.CatalogStore;
import io.sluice.cluster.RouteTable;
import io.sluice.ops.message.TraceWriter;
import io.sluice.security.Guard;
import io.sluice.wire.server.BufferBudget;
import io.sluice.wire.server.Http2Service;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.net.NetSocket;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** gRPC on one event loop. It loads nothing until the first client comes. */
public final class GrpcService implements Http2Service {
    /**
     * What a node's event loops share.
     *
     * @param ownCertificate is called on a worker; null if TLS is turned off
     * @param traces null unless the node reports for its clients
     */
    public record Shared(
            CatalogStore catalog,
            RouteTable routes,
            Guard guard,
            HeapBudget heap,
            int maxMessageBytes,
            boolean needsTls,
            @Nullable Callable<SslContext> ownCertificate,
            @Nullable Function<Context, TraceWriter> traces) {}

    private static final Logger LOG = LoggerFactory.getLogger(GrpcService.class);

    private final Shared node;
    private final Supplier<Gateway> gateway;
    private final Context context;
    private @Nullable Future<SslContext> certificate;
    private @Nullable Future<GrpcEndpoint> endpoint;

    public GrpcService(Shared node, Supplier<Gateway> gateway, Context context) {
        this.node = node;
        this.gateway = gateway;
        this.context = context;
    }

    @Override
    public @Nullable Future<SslContext> ownCertificate() {
        Callable<SslContext> make = node.ownCertificate();
        if (certificate == null && make != null) {
            certificate = context.executeBlocking(make, false).onFailure(GrpcService::report);
        }
        return certificate;
    }

    @Override
    public Future<?> load() {
        if (endpoint == null || endpoint.failed()) {
            endpoint = context.executeBlocking(() -> new GrpcEndpoint(node, gateway.get(), context), false)
                    .compose(GrpcEndpoint::start)
                    .onFailure(GrpcService::report);
        }
        return endpoint;
    }

    @Override
    public void accept(NetSocket socket, BufferBudget budget) {
        Objects.requireNonNull(endpoint).result().accept(socket, budget);
    }

    @Override
    public Future<?> stop() {
        return endpoint == null ? Future.succeededFuture() : endpoint.compose(GrpcEndpoint::stop);
    }

    private static void report(Throwable failure) {
        LOG.error("A gRPC client cannot be served", failure);
    }
}
