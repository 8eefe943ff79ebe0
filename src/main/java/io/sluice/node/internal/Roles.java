package io.sluice.node.internal;

import io.sluice.admin.Administered;
import io.sluice.admin.api.AdminVerticle;
import io.sluice.admin.metrics.Metrics;
import io.sluice.broker.BrokerState;
import io.sluice.broker.api.SessionFactory;
import io.sluice.broker.gateway.LinkCall;
import io.sluice.broker.gateway.LinkHost;
import io.sluice.broker.operate.BrokerCall;
import io.sluice.broker.operate.LocalBroker;
import io.sluice.broker.operate.LocalMaster;
import io.sluice.broker.operate.LocalMasters;
import io.sluice.broker.operate.StorageProbe;
import io.sluice.broker.session.BrokerLoop;
import io.sluice.broker.webhook.WebhookVerticle;
import io.sluice.catalog.Node;
import io.sluice.cluster.ClusterOptions;
import io.sluice.cluster.LiveBroker;
import io.sluice.cluster.RouteTable;
import io.sluice.cluster.bus.BusAddress;
import io.sluice.cluster.bus.CallVerticle;
import io.sluice.config.Keys;
import io.sluice.config.Listener;
import io.sluice.config.Settings;
import io.sluice.config.UrlAllowList;
import io.sluice.heap.HeapLimit;
import io.sluice.model.Address;
import io.sluice.namesrv.NamesrvVerticle;
import io.sluice.namesrv.RouteWatches;
import io.sluice.protocol.BrokerConnections;
import io.sluice.protocol.BrokerPort;
import io.sluice.protocol.BrokerVerticle;
import io.sluice.protocol.Forwarding;
import io.sluice.protocol.ForwardingVerticle;
import io.sluice.protocol.GrpcVerticle;
import io.sluice.protocol.remoting.RemotingAuthorizer;
import io.sluice.security.SecureListener;
import io.sluice.security.ServerTls;
import io.sluice.wire.server.ConnectionLimiter;
import io.vertx.core.Context;
import java.io.IOException;
import java.net.InetAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Deploys the verticles of each role, and says where they are reached. */
record Roles(
        Settings settings,
        Verticles verticles,
        Administered administered,
        SecureListener secureListener,
        GrpcServices grpc) {
    /**
     * Verticles that ask for the same negative port share a free one. A broker's ports have the numbers above these.
     */
    private static final int ANY_GRPC_PORT = -1000;

    private static final int FIRST_ANY_NAMESRV_PORT = ANY_GRPC_PORT - 1;

    private Roles(Settings settings, Verticles verticles, Administered administered, SecureListener secureListener) {
        this(
                settings,
                verticles,
                administered,
                secureListener,
                new GrpcServices(administered, settings, secureListener.limiter()));
    }

    Roles(Settings settings, Verticles verticles, Administered administered) {
        this(settings, verticles, administered, secureListenerFor(administered, settings, 2 * verticles.brokerLoops()));
    }

    RouteTable routes() {
        return administered.routes();
    }

    Address http(AdminVerticle.Scope scope, Metrics metrics, StartupHttp startup) throws IOException {
        InetAddress bound = NodeOptions.bound(settings);
        AdminVerticle admin = new AdminVerticle(
                bound.getHostAddress(),
                settings.get(scope.port()),
                scope,
                administered,
                metrics,
                () -> startup.release(scope));
        verticles.deploy(List.of(admin));
        return new Address(
                bound.isAnyLocalAddress() ? NodeOptions.advertised(settings) : bound.getHostAddress(), admin.port());
    }

    /** Opens a replica's ports. {@code forwarding} is null on a standalone node. */
    BrokerConnections listen(String broker, int slot, @Nullable Forwarding forwarding, Closeables owner)
            throws IOException {
        BrokerConnections connections = new BrokerConnections(broker, new RemotingProtocols(administered), forwarding);
        String host = NodeOptions.bound(settings).getHostAddress();
        List<BrokerPort> ports = NodeOptions.brokerPorts(settings);
        verticles.deploy(onEachLoop(() -> new BrokerVerticle(connections, host, ports, slot, secureListener)), owner);
        return connections;
    }

    /**
     * Starts what a master runs beside its log, and lets this node's own calls reach it. Returns its sessions, by event
     * loop.
     */
    Function<Context, SessionFactory> master(StorageProbe storage, Supplier<UrlAllowList> proxyUrls, Closeables owner)
            throws IOException {
        BrokerState broker = storage.broker();
        broker.members().watch(routes().serving());
        owner.add(() -> routes().serving().unlisten(broker.members()));

        verticles.deploy(
                List.of(new WebhookVerticle(
                        broker.catalog(),
                        broker::openConsumer,
                        broker.webhookFailures(),
                        administered.guard(),
                        proxyUrls)),
                owner);
        verticles.deploy(broker.leases().verticles(verticles.brokerLoops(), broker::openConsumer), owner);

        owner.add(administered.masters().add(storage));
        LocalMaster master = administered.masters().get(broker.options().name());
        return context -> BrokerLoop.of(master, routes(), context);
    }

    /** What routes are to say of a master that listens there. */
    LiveBroker liveBroker(BrokerState broker, BrokerConnections connections, long epoch) {
        Map<String, Address> listeners = new TreeMap<>(connections.addresses());
        Address usual = Objects.requireNonNull(listeners.remove(""));
        return new LiveBroker(
                broker.options().cluster(),
                broker.options().name(),
                administered.settings().nodeId(),
                usual,
                listeners,
                epoch);
    }

    /** Opens what other nodes reach this node's masters by: the event bus and the forwarding port. */
    Forwarding serveOtherNodes(ClusterOptions cluster, Node self) throws IOException {
        LocalMasters masters = administered.masters();
        verticles.deploy(List.of(new CallVerticle<>(
                BusAddress.Service.BROKERS.at(self),
                BrokerCall.all(),
                (broker, context) -> LocalBroker.of(masters.get(broker), context))));
        verticles.deploy(List.of(new CallVerticle<>(
                BusAddress.Service.LINKS.at(self),
                LinkCall.ALL,
                (broker, context) -> LinkHost.of(masters.get(broker), routes(), administered.guard(), context))));

        Forwarding forwarding = new Forwarding(cluster, self.id(), routes().serving());
        verticles.deploy(ForwardingVerticle.onLoops(verticles.brokerLoops(), forwarding, secureListener));
        return forwarding;
    }

    /** By the names of their listeners; the usual one's is empty. */
    Map<String, Address> nameServers() throws IOException {
        Map<String, Address> addresses = new HashMap<>();
        addresses.put("", nameServer("", settings.get(Keys.NAMESRV_PORT), 0));
        for (Listener listener : settings.find(Keys.NAMESRV_LISTENERS).orElse(List.of())) {
            addresses.put(listener.name(), nameServer(listener.name(), listener.port(), addresses.size()));
        }
        return addresses;
    }

    Address grpcPort(int port) throws IOException {
        String host = NodeOptions.bound(settings).getHostAddress();
        List<GrpcVerticle> loops =
                onEachLoop(() -> new GrpcVerticle(host, port == 0 ? ANY_GRPC_PORT : port, secureListener, grpc::on));
        verticles.deploy(loops);
        return new Address(NodeOptions.advertised(settings), loops.get(0).port());
    }

    private <V> List<V> onEachLoop(Supplier<V> verticle) {
        return Stream.generate(verticle).limit(verticles.brokerLoops()).toList();
    }

    /** It has as many event loops as the broker, because gRPC clients send and receive through it. */
    private Address nameServer(String listener, int port, int number) throws IOException {
        String host = NodeOptions.bound(settings).getHostAddress();
        RouteTable own = routes().forListener(listener);
        RemotingProtocols remoting = new RemotingProtocols(administered);
        int listeners =
                1 + settings.find(Keys.NAMESRV_LISTENERS).orElse(List.of()).size();
        RouteWatches watches = new RouteWatches(HeapLimit.ROUTE_WATCHES.max() / listeners);
        own.serving().listen(watches);
        List<NamesrvVerticle> loops = onEachLoop(() -> new NamesrvVerticle(
                host,
                port == 0 ? FIRST_ANY_NAMESRV_PORT - number : port,
                own,
                watches,
                secureListener,
                (connection, context) -> remoting.onNamesrv(own, connection, context),
                grpc::on));
        verticles.deploy(loops);
        return new Address(NodeOptions.advertised(settings), loops.get(0).port());
    }

    private static SecureListener secureListenerFor(Administered administered, Settings settings, int eventLoops) {
        ServerTls tls = administered.tls();
        ConnectionLimiter limiter = new ConnectionLimiter(
                settings.get(Keys.MAX_CONNECTIONS_PER_ADDRESS),
                settings.get(Keys.MAX_IDLE_SECONDS),
                tls == null ? null : tls.forFrames());
        return new SecureListener(eventLoops, limiter, administered.guard(), new RemotingAuthorizer());
    }
}
