package io.sluice.protocol;

import io.netty.buffer.ByteBufUtil;
import io.sluice.cluster.ClusterOptions;
import io.sluice.cluster.ClusterPorts;
import io.sluice.cluster.NodeProtocol;
import io.sluice.cluster.NotMasterException;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.model.Text;
import io.sluice.protocol.remoting.codec.Responses;
import io.sluice.security.SecureListener;
import io.sluice.security.SecurityContext;
import io.sluice.wire.frame.Connection;
import io.sluice.wire.frame.Frame;
import io.sluice.wire.server.ConnectionLimiter;
import io.sluice.wire.server.FrameServer;
import io.sluice.wire.server.Protocol;
import io.sluice.wire.server.Responder;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import io.vertx.core.http.ClientAuth;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One event loop on the port where other nodes pass on their clients' requests for this node's masters. */
public final class ForwardingVerticle extends VerticleBase {
    /** Twice the time after which the other node closes a connection that it no longer uses. */
    private static final int MAX_IDLE_SECONDS = 2 * (int) (Forwarder.MAX_IDLE_MS / 1000);

    private final Forwarding forwarding;
    private final SecureListener clients;
    private final ConnectionLimiter limiter;
    private final boolean isFirst;
    private @Nullable FrameServer server;

    private ForwardingVerticle(
            Forwarding forwarding, SecureListener clients, ConnectionLimiter limiter, boolean isFirst) {
        this.forwarding = forwarding;
        this.clients = clients;
        this.limiter = limiter;
        this.isFirst = isFirst;
    }

    /**
     * One for each of so many event loops. A node stands for many clients, so it has no limit of its own on
     * connections.
     */
    public static List<ForwardingVerticle> onLoops(int count, Forwarding forwarding, SecureListener clients) {
        ConnectionLimiter limiter = new ConnectionLimiter(Integer.MAX_VALUE, MAX_IDLE_SECONDS, null);
        return IntStream.range(0, count)
                .mapToObj(loop -> new ForwardingVerticle(forwarding, clients, limiter, loop == 0))
                .toList();
    }

    @Override
    public Future<?> start() {
        if (isFirst) {
            forwarding.start(vertx);
        }
        ClusterOptions options = forwarding.options();
        server = new FrameServer(
                        vertx,
                        clients.eventLoops(),
                        limiter,
                        connection -> new Responder(
                                connection,
                                new Refusing(connection, context, ForwardingVerticle::notOpened),
                                new Forwarded(connection)))
                .configured(transport -> {
                    if (options.secret() != null) {
                        options.secret().secure(transport.setClientAuth(ClientAuth.REQUIRED));
                    }
                });
        return server.listen(
                options.bindHost(),
                ClusterPorts.forwarding(options.address().port()),
                "clusterPort plus 3, for forwarding");
    }

    @Override
    public Future<?> stop() {
        return server == null ? Future.succeededFuture() : server.stop();
    }

    private static SluiceException notOpened() {
        return ErrorCode.UNSUPPORTED.exception(
                "This port is for other nodes. Give this client a name server's address.");
    }

    /** Once it is opened, the connection is served like the client's own. */
    private final class Forwarded implements Protocol {
        private final Connection connection;
        private Protocol client;
        private boolean isOpened;

        Forwarded(Connection connection) {
            this.connection = connection;
            this.client = new Refusing(connection, context, ForwardingVerticle::notOpened);
        }

        @Override
        public Future<Frame> handle(Frame request) {
            if (!isOpened && request.code() == Forwarding.OPEN) {
                open(request);
            } else if (isOpened && request.code() == Forwarding.FINISH) {
                client.onStopping();
            } else {
                return client.handle(request);
            }
            return Future.succeededFuture(Responses.success(request));
        }

        @Override
        public Frame refuse(Frame request, SluiceException failure) {
            return client.refuse(request, failure);
        }

        @Override
        public void onResponse(Frame response) {
            client.onResponse(response);
        }

        @Override
        public void onWritable() {
            client.onWritable();
        }

        @Override
        public void onTick() {
            client.onTick();
        }

        @Override
        public void onStopping() {
            client.onStopping();
        }

        @Override
        public void onClose() {
            client.onClose();
        }

        private void open(Frame request) {
            Forwarding.Open open;
            try {
                open = NodeProtocol.readStrictly(ByteBufUtil.getBytes(request.body()), Forwarding.Open.class);
                NodeProtocol.checkVersion(open.version());
            } catch (IOException e) {
                throw ErrorCode.UNSUPPORTED.exception(
                        "The request cannot be read: " + Text.quote(String.valueOf(e.getMessage())), e);
            }
            BrokerConnections replica = forwarding.findServing(open);
            if (replica == null) {
                throw NotMasterException.of(Text.quote(open.broker()));
            }

            connection.actFor(open.client());
            SecurityContext principal = clients.guard().newContext(open.client());
            ClientOrigin origin =
                    new ClientOrigin(connection, principal, context, open.listener(), open.isVipChannel(), true);
            client = clients.guarded(
                    connection, principal, replica.accept(origin).remoting());
            isOpened = true;
        }
    }
}
