package io.sluice.wire.server;

import io.netty.channel.Channel;
import io.netty.handler.ssl.OptionalSslHandler;
import io.sluice.model.Limits;
import io.sluice.wire.frame.Connection;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.net.NetServer;
import io.vertx.core.net.NetServerOptions;
import io.vertx.core.net.NetSocket;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Accepts connections for one verticle, on its event loop, and lets them finish when it stops. */
public final class FrameServer {
    private static final int MAX_CONNECTIONS = 50_000;
    private static final int ACCEPT_BACKLOG = 1024;
    private static final int STOP_WITHIN_SECONDS = 10;

    private final Vertx vertx;
    private final ConnectionLimiter limiter;
    private final Function<Connection, Responder> responders;
    private final Map<Connection, ConnectionHandler> open = new HashMap<>();
    private final int maxConnections;
    private final BufferBudget budget;
    private final ReceiveBufferPool pool = new ReceiveBufferPool();
    private @Nullable Http2Service http2;
    private Consumer<NetServerOptions> transport = options -> {};
    private boolean ticking;
    private boolean stopping;

    /**
     * Buffers are direct memory, whose limit is the heap's by default. The node's {@code eventLoops} share half of it.
     */
    public FrameServer(
            Vertx vertx, int eventLoops, ConnectionLimiter limiter, Function<Connection, Responder> responders) {
        this(
                vertx,
                limiter,
                responders,
                MAX_CONNECTIONS,
                Math.max(2L * Limits.MAX_FRAME_BYTES, Runtime.getRuntime().maxMemory() / 2 / eventLoops));
    }

    FrameServer(
            Vertx vertx,
            ConnectionLimiter limiter,
            Function<Connection, Responder> responders,
            int maxConnections,
            long maxBufferedBytes) {
        this.budget = new BufferBudget(maxBufferedBytes);
        this.maxConnections = maxConnections;
        this.vertx = vertx;
        this.limiter = limiter;
        this.responders = responders;
    }

    /** Call it before {@link #listen}. */
    public FrameServer alsoServing(Http2Service service) {
        http2 = service;
        return this;
    }

    /** Call it before {@link #listen}, to secure the port otherwise than clients' ports are. */
    public FrameServer configured(Consumer<NetServerOptions> change) {
        transport = change;
        return this;
    }

    /**
     * Listens until the verticle is undeployed, and completes with the port. Verticles that ask for the same port share
     * it; so do those that ask for the same negative one, which picks a free port.
     *
     * @param setting names the port in an error
     */
    public Future<Integer> listen(String host, int port, String setting) {
        NetServerOptions options = new NetServerOptions()
                .setAcceptBacklog(ACCEPT_BACKLOG)
                .setReadIdleTimeout(limiter.idleSeconds())
                .setRegisterWriteHandler(false);
        transport.accept(options);
        return vertx.createNetServer(options)
                .connectHandler(this::accept)
                .listen(port, host)
                .map(NetServer::actualPort)
                .recover(failure -> Future.failedFuture(Ports.cannotListen(host, port, setting, failure)));
    }

    /** Completes when every connection has had its answers, or a peer has been too slow to take them. */
    public Future<?> stop() {
        stopping = true;
        List<Future<?>> closed = new ArrayList<>();
        open.keySet().forEach(connection -> closed.add(connection.closed()));
        if (http2 != null) {
            closed.add(http2.stop());
        }
        List.copyOf(open.values()).forEach(ConnectionHandler::stop);
        return Future.any(Future.join(closed), vertx.timer(STOP_WITHIN_SECONDS, TimeUnit.SECONDS));
    }

    private void accept(NetSocket socket) {
        String host = socket.remoteAddress().hostAddress();
        if (stopping || open.size() >= maxConnections || !limiter.enter(host)) {
            socket.close();
            return;
        }
        Channel channel = Connection.channelOf(socket);
        channel.closeFuture().addListener(closed -> limiter.leave(host));
        ConnectionLimiter.Tls tls = limiter.tls();
        Http2Service other = http2;
        if (other != null) {
            channel.pipeline()
                    .addFirst(new ProtocolDetector(
                            tls,
                            other,
                            Connection.onCurrentContext(() -> serveFrames(socket)),
                            Connection.onCurrentContext(() -> other.accept(socket, budget))));
            return;
        }
        if (tls != null) {
            channel.pipeline().addFirst(new OptionalSslHandler(tls.context().get()));
        }
        serveFrames(socket);
    }

    private void serveFrames(NetSocket socket) {
        Connection.open(socket, connection -> {
            ConnectionHandler handler =
                    new ConnectionHandler(connection, responders.apply(connection), pool, budget, limiter);
            open.put(connection, handler);
            connection.closed().onComplete(done -> open.remove(connection));
            return handler;
        });
        keepTicking();
    }

    private void keepTicking() {
        if (!ticking && !open.isEmpty()) {
            ticking = true;
            vertx.setTimer(ConnectionHandler.TICK_MS, timer -> {
                ticking = false;
                keepTicking();
                List.copyOf(open.values()).forEach(ConnectionHandler::onTick);
            });
        }
    }
}
