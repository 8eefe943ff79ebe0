package io.sluice.node.internal;

import io.sluice.admin.Administered;
import io.sluice.admin.Phase;
import io.sluice.admin.api.AdminVerticle;
import io.sluice.admin.metrics.Metrics;
import io.sluice.broker.BrokerState;
import io.sluice.broker.operate.StorageProbe;
import io.sluice.broker.session.BrokerLoop;
import io.sluice.broker.webhook.WebhookVerticle;
import io.sluice.cluster.LiveBroker;
import io.sluice.cluster.RouteTable;
import io.sluice.config.Keys;
import io.sluice.config.Listener;
import io.sluice.config.Settings;
import io.sluice.config.UrlAllowList;
import io.sluice.heap.HeapLimit;
import io.sluice.model.Address;
import io.sluice.namesrv.NamesrvVerticle;
import io.sluice.namesrv.RouteWatches;
import io.sluice.protocol.BrokerPort;
import io.sluice.protocol.BrokerVerticle;
import io.sluice.protocol.GrpcVerticle;
import io.sluice.protocol.StandbyVerticle;
import io.sluice.protocol.remoting.RemotingAuthorizer;
import io.sluice.security.SecureListener;
import io.sluice.security.ServerTls;
import io.sluice.wire.server.ConnectionLimiter;
import java.io.IOException;
import java.net.InetAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;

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

    Address http(AdminVerticle.Scope scope, Metrics metrics, Supplier<Phase> phase) throws IOException {
        InetAddress bound = NodeOptions.bound(settings);
        AdminVerticle admin = new AdminVerticle(
                bound.getHostAddress(), settings.get(scope.port()), scope, administered, metrics, phase);
        verticles.deploy(List.of(admin));
        return new Address(
                bound.isAnyLocalAddress() ? NodeOptions.advertised(settings) : bound.getHostAddress(), admin.port());
    }

    LiveBroker broker(StorageProbe storage, long epoch, Supplier<UrlAllowList> proxyUrls, Closeables owner)
            throws IOException {
        BrokerState broker = storage.broker();
        broker.members().watch(routes().serving());
        owner.add(() -> routes().serving().unlisten(broker.members()));
        List<BrokerPort> ports = NodeOptions.brokerPorts(settings);
        RemotingProtocols remoting = new RemotingProtocols(administered);
        List<BrokerVerticle> loops = onEachLoop(() -> new BrokerVerticle(
                context -> new BrokerLoop(broker, routes(), context),
                broker.options().host(),
                ports,
                secureListener,
                remoting::onBroker));
        verticles.deploy(loops, owner);
        verticles.deploy(
                List.of(new WebhookVerticle(
                        broker.catalog(),
                        broker::openConsumer,
                        broker.webhookFailures(),
                        administered.guard(),
                        proxyUrls)),
                owner);
        verticles.deploy(broker.leases().verticles(loops.size(), broker::openConsumer), owner);
        Map<String, Address> listeners = new TreeMap<>(loops.get(0).addresses());
        Address usual = Objects.requireNonNull(listeners.remove(""));
        return new LiveBroker(broker.options().cluster(), broker.options().name(), usual, listeners, epoch);
    }

    /** Returns its addresses, by listener. */
    Map<String, Address> standby(String broker, Closeables owner) throws IOException {
        StandbyVerticle standby = new StandbyVerticle(
                broker,
                NodeOptions.bound(settings).getHostAddress(),
                NodeOptions.brokerPorts(settings),
                secureListener,
                new RemotingProtocols(administered)::onStandby);
        verticles.deploy(List.of(standby), owner);
        return Map.copyOf(standby.addresses());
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
