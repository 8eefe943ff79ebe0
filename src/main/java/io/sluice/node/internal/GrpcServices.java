package io.sluice.node.internal;

import io.netty.handler.ssl.SslContext;
import io.sluice.admin.Administered;
import io.sluice.broker.api.HeapBudget;
import io.sluice.broker.gateway.NodeGateway;
import io.sluice.broker.operate.Brokers;
import io.sluice.config.Keys;
import io.sluice.config.Settings;
import io.sluice.config.TlsMode;
import io.sluice.heap.HeapLimit;
import io.sluice.ops.message.SendOps;
import io.sluice.ops.message.TraceWriter;
import io.sluice.protocol.grpc.GrpcService;
import io.sluice.security.ServerTls;
import io.sluice.wire.server.ConnectionLimiter;
import io.sluice.wire.server.Http2Service;
import io.vertx.core.Context;
import java.io.IOException;
import java.security.GeneralSecurityException;
import org.jspecify.annotations.Nullable;

/** Makes the gRPC service of each event loop that has a port for it. Thread-safe. */
final class GrpcServices {
    private final Administered node;
    private final GrpcService.Shared shared;
    private @Nullable SslContext ownCertificate;

    GrpcServices(Administered node, Settings settings, ConnectionLimiter limiter) {
        this.node = node;
        boolean offersTls = settings.find(Keys.TLS_MODE).orElse(null) != TlsMode.DISABLED;
        this.shared = new GrpcService.Shared(
                node.catalog(),
                node.routes(),
                node.guard(),
                new HeapBudget("call", HeapLimit.GRPC_CALLS),
                node.maxMessageBytes(),
                limiter.needsTls(),
                offersTls ? this::ownCertificate : null,
                settings.get(Keys.GRPC_TRACES) ? this::traceWriter : null);
    }

    Http2Service on(Context context) {
        return new GrpcService(shared, () -> new NodeGateway(node.masters(), node.routes(), context), context);
    }

    private TraceWriter traceWriter(Context context) {
        Brokers brokers = new Brokers(node.masters(), node.routes(), context);
        return new TraceWriter(
                new SendOps(node.catalog(), node.routes(), brokers, context, node.maxMessageBytes()), context);
    }

    private synchronized SslContext ownCertificate() throws GeneralSecurityException, IOException {
        if (ownCertificate == null) {
            ownCertificate = ServerTls.selfSigned();
        }
        return ownCertificate;
    }
}
