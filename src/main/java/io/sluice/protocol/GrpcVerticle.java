package io.sluice.protocol;

import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.security.SecureListener;
import io.sluice.wire.server.FrameServer;
import io.sluice.wire.server.Http2Service;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One event loop on the {@code grpcPort}. */
public final class GrpcVerticle extends VerticleBase {
    private final String host;
    private final SecureListener secureListener;
    private final Function<Context, Http2Service> grpc;
    private @Nullable FrameServer server;
    private volatile int port;

    /** {@code port} is as in {@link FrameServer#listen}. */
    public GrpcVerticle(String host, int port, SecureListener secureListener, Function<Context, Http2Service> grpc) {
        this.host = host;
        this.port = port;
        this.secureListener = secureListener;
        this.grpc = grpc;
    }

    /** Once started, the port that was picked. */
    public int port() {
        return port;
    }

    @Override
    public Future<?> start() {
        Supplier<SluiceException> refusal = () -> ErrorCode.UNSUPPORTED.exception(
                "This port serves only gRPC. Give this client a name server's address.");
        server = secureListener
                .server(
                        vertx,
                        (connection, security) -> new SecureListener.Protocols(
                                new Refusing(connection, context, refusal), new Refusing(connection, context, refusal)))
                .alsoServing(grpc.apply(context));
        return server.listen(host, port, "grpcPort").onSuccess(actual -> port = actual);
    }

    @Override
    public Future<?> stop() {
        return server == null ? Future.succeededFuture() : server.stop();
    }
}
