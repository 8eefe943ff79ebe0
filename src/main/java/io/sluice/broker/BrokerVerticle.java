package io.sluice.broker;

import io.sluice.broker.calls.BrokerCalls;
import io.sluice.broker.delivery.CursorServices;
import io.sluice.broker.fetch.Fetcher;
import io.sluice.broker.fetch.ReadTurns;
import io.sluice.broker.find.Finder;
import io.sluice.broker.group.ConsumerOffsets;
import io.sluice.broker.group.Groups;
import io.sluice.broker.group.Starts;
import io.sluice.broker.lease.ShareConsumer;
import io.sluice.broker.recall.Recalls;
import io.sluice.broker.reply.Replies;
import io.sluice.broker.retry.Failures;
import io.sluice.broker.send.Admission;
import io.sluice.broker.send.Sender;
import io.sluice.broker.topic.Topics;
import io.sluice.broker.transaction.Transactions;
import io.sluice.broker.write.LogPort;
import io.sluice.broker.write.Writes;
import io.sluice.cluster.RouteTable;
import io.sluice.model.Address;
import io.sluice.security.SecureListener;
import io.sluice.security.SecurityContext;
import io.sluice.wire.frame.Connection;
import io.sluice.wire.server.Protocol;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;

/** One of a broker's event loops. They all listen on the same ports, and each serves the connections that it gets. */
public final class BrokerVerticle extends VerticleBase {
    private final BrokerState broker;
    private final Listeners listeners;
    private final RouteTable routes;
    private final SecureListener entrance;
    private final Function<Session, Protocol> stock;

    /** {@code stock} makes the handler for RocketMQ's requests on a connection. */
    public BrokerVerticle(
            BrokerState broker,
            List<BrokerPort> ports,
            RouteTable routes,
            SecureListener entrance,
            Function<Session, Protocol> stock) {
        this.entrance = entrance;
        this.broker = broker;
        this.listeners = new Listeners(broker.options().host(), ports);
        this.routes = routes;
        this.stock = stock;
    }

    /** As they are advertised, by listener. Known once it has started. */
    public Map<String, Address> addresses() {
        return listeners.addresses();
    }

    @Override
    public Future<?> start() {
        LogPort log = broker.ports().open(context);
        Fetcher fetcher = new Fetcher(broker.store(), broker.stats(), context);
        return listeners.start(port ->
                entrance.server(vertx, (connection, visitor) -> accept(connection, visitor, port, log, fetcher)));
    }

    @Override
    public Future<?> stop() {
        return listeners.stop();
    }

    private SecureListener.Protocols accept(
            Connection connection, SecurityContext visitor, BrokerPort port, LogPort log, Fetcher fetcher) {
        broker.stats().connections().increment();
        connection.closed().onComplete(done -> {
            broker.stats().connections().decrement();
            log.flush();
        });
        Writes writes = new Writes(log, broker.bytesInFlight(), connection::hold, connection::resume);
        Sender sender = new Sender(new Admission(visitor, connection, vertx), writes, broker.options(), broker.stats());
        ReadTurns turns = new ReadTurns(connection::isWritable);
        ConsumerOffsets progress = new ConsumerOffsets(broker.store(), broker.readers(), writes, fetcher);
        Failures failures = new Failures(broker.topics(), fetcher, writes, broker.stats());
        Session session = new Session(
                context,
                broker.options(),
                connection,
                visitor,
                broker.stats().clients().add(connection),
                new InetSocketAddress(
                        port.advertisedIp(),
                        Objects.requireNonNull(addresses().get(port.listener())).port()),
                listeners.isVipChannel(port, connection.localPort()),
                new Topics(broker.topics(), broker.catalog(), routes.forListener(port.listener()), context),
                sender,
                fetcher,
                new Finder(broker.store(), fetcher, vertx),
                turns,
                broker.members().budget(),
                new ShareConsumer(broker.loans(), connection, turns, context),
                new Groups(broker.options().name(), broker.catalog(), broker.readers(), context),
                broker.members(),
                progress,
                failures,
                new CursorServices(fetcher, progress, failures),
                new Starts(broker.store(), progress, fetcher),
                broker.relay(),
                new Transactions(broker, sender, writes, fetcher, connection::holdUntil),
                new Recalls(broker.store(), writes, fetcher, connection::holdUntil),
                new Replies(broker, routes, connection, context));
        return new SecureListener.Protocols(new BrokerCalls(session), stock.apply(session));
    }
}
