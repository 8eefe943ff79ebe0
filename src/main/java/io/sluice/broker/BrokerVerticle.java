package io.sluice.broker;

import io.sluice.broker.calls.BrokerCalls;
import io.sluice.broker.fetch.Fetcher;
import io.sluice.broker.fetch.ReadTurns;
import io.sluice.broker.group.Groups;
import io.sluice.broker.group.Progress;
import io.sluice.broker.send.Sender;
import io.sluice.broker.topic.Topics;
import io.sluice.broker.write.LogPort;
import io.sluice.broker.write.Writes;
import io.sluice.cluster.RouteTable;
import io.sluice.wire.Connection;
import io.sluice.wire.server.FrameServer;
import io.sluice.wire.server.Protocol;
import io.sluice.wire.server.Responder;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import java.net.InetSocketAddress;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One of a broker's event loops. They all listen on the same ports, and each serves the connections that it gets. */
public final class BrokerVerticle extends VerticleBase {
    /** RocketMQ's clients with {@code vipChannelEnabled} dial this far below the broker's port. */
    private static final int VIP_PORT_BELOW = 2;

    /** Asks Vert.x for one free port that all the verticles share. */
    private static final int SHARED_FREE_PORT = -1;

    private final BrokerState broker;
    private final RouteTable routes;
    private final Function<Session, Protocol> stock;
    private @Nullable FrameServer server;
    private volatile int port;

    /** {@code stock} makes the handler for RocketMQ's requests on a connection. */
    public BrokerVerticle(BrokerState broker, RouteTable routes, Function<Session, Protocol> stock) {
        this.routes = routes;
        this.broker = broker;
        this.stock = stock;
    }

    /** Known once it has started. */
    public int port() {
        return port;
    }

    @Override
    public Future<?> start() {
        LogPort log = new LogPort(broker.store(), context);
        Fetcher fetcher = new Fetcher(broker.store(), broker.stats(), context);
        FrameServer listener = new FrameServer(vertx, connection -> accept(connection, log, fetcher));
        server = listener;
        String host = broker.options().host();
        port = broker.options().port();
        if (port == 0) {
            return listener.listen(host, SHARED_FREE_PORT, "listenPort").onSuccess(actual -> port = actual);
        }
        return listener.listen(host, port, "listenPort")
                .compose(main -> listener.listen(host, port - VIP_PORT_BELOW, "listenPort less 2, the VIP channel"));
    }

    @Override
    public Future<?> stop() {
        return server == null ? Future.succeededFuture() : server.stop();
    }

    private Responder accept(Connection connection, LogPort log, Fetcher fetcher) {
        broker.stats().connections().increment();
        connection.closed().onComplete(done -> {
            broker.stats().connections().decrement();
            log.flush();
        });
        Writes writes = new Writes(log, broker.bytesInFlight(), connection::hold, connection::resume);
        Session session = new Session(
                context,
                connection,
                new InetSocketAddress(broker.options().advertisedIp(), port),
                new Topics(broker.topics(), broker.catalog(), routes, context),
                new Sender(writes, broker.options().maxMessageBytes(), broker.stats()),
                fetcher,
                new ReadTurns(connection::isWritable),
                new Groups(broker.catalog(), context),
                broker.members(),
                new Progress(broker.store(), writes, fetcher));
        return new Responder(connection, new BrokerCalls(session), stock.apply(session));
    }
}
