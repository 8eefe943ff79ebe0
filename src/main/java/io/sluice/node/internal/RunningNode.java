package io.sluice.node.internal;

import io.sluice.admin.Administered;
import io.sluice.admin.NodeHealth;
import io.sluice.admin.api.AdminVerticle;
import io.sluice.admin.metrics.Metrics;
import io.sluice.broker.BrokerState;
import io.sluice.broker.api.SessionFactory;
import io.sluice.broker.operate.LocalMaster;
import io.sluice.broker.operate.LocalMasters;
import io.sluice.broker.operate.StorageProbe;
import io.sluice.broker.topic.RoutePublisher;
import io.sluice.catalog.Node;
import io.sluice.catalog.journal.AuditFiles;
import io.sluice.catalog.journal.CatalogStore;
import io.sluice.cluster.ClusterOptions;
import io.sluice.cluster.ClusterPorts;
import io.sluice.cluster.LiveBroker;
import io.sluice.cluster.ReplicaEndpoint;
import io.sluice.cluster.RouteTable;
import io.sluice.cluster.Serving;
import io.sluice.cluster.SettlingCatalogStore;
import io.sluice.cluster.bus.BusAddress;
import io.sluice.cluster.bus.CallVerticle;
import io.sluice.cluster.member.ClusterMember;
import io.sluice.cluster.share.SharedRoutes;
import io.sluice.config.Keys;
import io.sluice.config.Role;
import io.sluice.config.Settings;
import io.sluice.model.Address;
import io.sluice.ops.local.LocalNode;
import io.sluice.protocol.BrokerConnections;
import io.sluice.protocol.Forwarding;
import io.sluice.security.ServerTls;
import io.sluice.store.log.Replication;
import io.vertx.core.Context;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A running node: it builds the parts, in order, and closes them in the opposite one. Starting and closing block. */
public final class RunningNode implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(RunningNode.class);

    private final Closeables parts = new Closeables();
    private final LiveSettings settings;
    private final BooleanSupplier cancelled;
    private final Map<String, Address> namesrvAddresses = new HashMap<>();
    private final CompletableFuture<String> expelled = new CompletableFuture<>();
    private final LocalMasters masters = new LocalMasters();
    private final NodeHealth health;
    private @Nullable Serving serving;
    private @Nullable Address adminAddress;
    private @Nullable Address metricsAddress;
    private @Nullable Address grpcAddress;
    private @Nullable Address clusterAddress;
    private boolean encrypted;

    private RunningNode(Settings settings, BooleanSupplier cancelled) {
        this.settings = new LiveSettings(settings);
        this.cancelled = cancelled;
        this.health = new NodeHealth(masters, !settings.get(Keys.ACL_ENABLE));
    }

    public static RunningNode start(Settings settings, Machine machine) throws IOException {
        return start(settings, machine, Thread.currentThread()::isInterrupted);
    }

    /**
     * Returns once every role serves. If it throws, nothing is left running.
     *
     * @param cancelled ends the wait for the rest of a cluster, which has no other end
     */
    public static RunningNode start(Settings settings, Machine machine, BooleanSupplier cancelled) throws IOException {
        settings.warnings().forEach(warning -> LOG.warn("{}", warning));
        RunningNode node = new RunningNode(settings, cancelled);
        try {
            node.startParts(settings, machine);

            return node;
        } catch (IOException | RuntimeException | LinkageError e) {
            node.close();
            throw e;
        }
    }

    public Address namesrvAddress() {
        return namesrvAddress("");
    }

    public Address namesrvAddress(String listener) {
        return ofRole(namesrvAddresses.get(listener), Role.NAMESRV);
    }

    /** Where its own broker's clients reach it, be it the master or not. Throws unless it {@link #holdsBroker}. */
    public Address brokerAddress() {
        return ofRole(findBrokerAddress(), Role.BROKER);
    }

    /** False without that role, and for a node that has been drained. */
    public boolean holdsBroker() {
        return findBrokerAddress() != null;
    }

    /** Of its own broker; null unless it is the master now. */
    public @Nullable StorageProbe storage() {
        return storageOf(settings.atStart().get(Keys.BROKER_NAME));
    }

    public @Nullable StorageProbe storageOf(String broker) {
        LocalMaster master = masters.find(broker);
        return master == null ? null : master.storage();
    }

    /** Whether it is the master of its own broker. */
    public boolean servesBroker() {
        return ownBroker() != null;
    }

    /** Where the HTTP API is reached: at the address that it is bound to, unless that is every address. */
    public Address adminAddress() {
        return ofRole(adminAddress, Role.ADMIN);
    }

    /** With its scheme, and no path. */
    public String adminUrl() {
        return (encrypted ? "https://" : "http://") + adminAddress();
    }

    /** Null without a {@code metricsPort}. */
    public @Nullable Address metricsAddress() {
        return metricsAddress;
    }

    /** Null without a {@code grpcPort}. */
    public @Nullable Address grpcAddress() {
        return grpcAddress;
    }

    /** Null if it is standalone. */
    public @Nullable Address clusterAddress() {
        return clusterAddress;
    }

    /** Completes, with the reason, when the node has stopped by itself because it cannot go on in its cluster. */
    public CompletableFuture<String> expelled() {
        return expelled;
    }

    /**
     * Hands its brokers over or leaves the routes, answers what is in flight, and then syncs. Returns whether all of
     * that went well.
     */
    public boolean stop() {
        health.enter(NodeHealth.Reason.STOPPING, "");
        return parts.close();
    }

    @Override
    public void close() {
        stop();
    }

    private void startParts(Settings given, Machine machine) throws IOException {
        Metrics metrics = startMetrics(given);
        ServerTls tls = startTls(given);
        StartupHttp startup = parts.add(new StartupHttp(given, tls, health));
        ClusterOptions cluster = ClusterSettings.read(given);
        if (cluster != null) {
            clusterAddress = cluster.address();
            ClusterPorts.checkFree(cluster.bindHost(), cluster.address().port());
        }

        // Vert.x takes as long to load as the storage does, so it begins first.
        Verticles verticles = parts.add(new Verticles(given.get(Keys.BROKER_EVENT_LOOPS), metrics, parts));
        verticles.load(cluster);
        NodeStorage storage = NodeStorage.open(given, cluster, machine, parts, health, cancelled);
        Roles roles = new Roles(given, verticles, administer(given, storage, metrics, tls));

        health.enter(NodeHealth.Reason.RECOVERY, "");
        AutoCloseable broker;
        Supplier<NodeHealth.@Nullable Unready> readiness = () -> null;
        if (cluster == null) {
            StorageProbe log = storage.logOf(given.get(Keys.BROKER_NAME), true)
                    .open(settings, roles.administered().catalog(), Replication.NONE, masters.bytesInFlight(), parts);
            serveHttp(roles, metrics, startup);
            broker = serveAlone(roles, log);
        } else {
            SharedRoutes shared = joinRoutes(roles, storage, cluster);
            serveHttp(roles, metrics, startup);
            readiness = parts.add(new ClusterReadiness(storage, roles.routes().serving()).start())::check;
            broker = serveInCluster(roles, storage, shared, cluster);
        }

        if (has(Role.NAMESRV)) {
            namesrvAddresses.putAll(roles.nameServers());
        }
        if (given.find(Keys.GRPC_PORT).isPresent()) {
            grpcAddress = roles.grpcPort(given.get(Keys.GRPC_PORT));
        }
        if (broker != null) {
            parts.closeFirst(broker); // while the name server is still there to tell its clients
        }

        parts.add(settings.watch());
        storage.onExpelled(this::stopBecause);
        health.serve(readiness);
    }

    private @Nullable Metrics startMetrics(Settings given) {
        if (!NodeOptions.httpScopes(given).isEmpty()) {
            return parts.add(new Metrics());
        }
        LOG.warn("This node serves no metrics or health checks. Give it the admin role, or a metricsPort.");
        return null;
    }

    private @Nullable ServerTls startTls(Settings given) throws IOException {
        ServerTls tls = ServerTls.start(given);
        encrypted = tls != null;
        return tls == null ? null : parts.add(tls);
    }

    /** Readies all that the roles stand on: the routes, the settings and access control. */
    private Administered administer(
            Settings given, NodeStorage nodeStorage, @Nullable Metrics metrics, @Nullable ServerTls tls)
            throws IOException {
        Serving routes = nodeStorage.catalog().follow(Serving::new);
        serving = routes;
        CatalogStore settling = new SettlingCatalogStore(nodeStorage.catalog(), routes);
        CatalogStore catalog = metrics == null ? settling : metrics.instrument(settling);
        settings.follow(catalog, nodeStorage.directory().nodeId().toString());
        settings.share(catalog, cancelled);
        ClusterMember member = nodeStorage.member();

        return new Administered(
                catalog,
                new RouteTable(routes),
                masters,
                health,
                member == null ? null : member::quorumStatus,
                settings,
                new AuditFiles(
                        nodeStorage.directory().disk(), nodeStorage.directory().auditPath()),
                AccessSetup.start(given, catalog, nodeStorage.directory().root(), cancelled),
                tls,
                given.get(Keys.MAX_MESSAGE_SIZE));
    }

    private SharedRoutes joinRoutes(Roles roles, NodeStorage storage, ClusterOptions cluster) throws IOException {
        CatalogStore catalog = roles.administered().catalog();
        RouteTable routes = roles.routes();
        Node self = Objects.requireNonNull(catalog.current().findNode(settings.nodeId()));
        SharedRoutes shared = new SharedRoutes(
                cluster,
                storage.directory().clusterId(),
                self,
                storage.cluster(),
                routes.serving(),
                settings::leaseTimes);
        roles.verticles().deploy(List.of(shared.verticle()));
        parts.add(shared).start();

        storage.cluster()
                .report(health::isServing, () -> routes.requests().hasRemotingWithin(settings.handoverGrace()));
        roles.verticles()
                .deploy(List.of(new CallVerticle<>(
                        BusAddress.Service.NODE.at(self),
                        LocalNode.CALLS,
                        (none, context) -> new LocalNode(settings, catalog, routes, context))));
        return shared;
    }

    /** It starts before the brokers and so stops after them, to say that the node is not ready. */
    private void serveHttp(Roles roles, @Nullable Metrics metrics, StartupHttp startup) throws IOException {
        for (AdminVerticle.Scope scope : NodeOptions.httpScopes(settings.atStart())) {
            Address address = roles.http(scope, Objects.requireNonNull(metrics), startup);
            if (scope == AdminVerticle.Scope.ALL) {
                adminAddress = address;
            } else {
                metricsAddress = address;
            }
        }
        startup.close();
    }

    /** Returns what takes the broker out of the routes. */
    private AutoCloseable serveAlone(Roles roles, StorageProbe storage) throws IOException {
        BrokerState broker = storage.broker();
        Function<Context, SessionFactory> sessions = roles.master(storage, settings::proxyUrls, parts);
        BrokerConnections connections = roles.listen(broker.options().name(), 0, null, parts);
        connections.serve(sessions);
        LiveBroker live = roles.liveBroker(broker, connections, broker.store().epoch());
        return parts.add(RoutePublisher.start(roles.routes().serving(), live, broker.topics()));
    }

    /** The same, or null without that role. It also waits for the other brokers' routes. */
    private @Nullable AutoCloseable serveInCluster(
            Roles roles, NodeStorage storage, SharedRoutes shared, ClusterOptions cluster) throws IOException {
        NodeReplicas replicas = null;
        if (has(Role.BROKER)) {
            Node self = Objects.requireNonNull(storage.catalog().current().findNode(settings.nodeId()));
            Forwarding forwarding = roles.serveOtherNodes(cluster, self);
            replicas = parts.add(new NodeReplicas(new ReplicaContext(
                    storage, settings, roles, shared, forwarding, new SharedDisk(), this::stopBecause)));
            replicas.start();
        }

        health.enter(NodeHealth.Reason.ROUTES, "");
        storage.awaitRoutes(shared, cancelled);
        storage.awaitFirstReplicas(cancelled);
        return replicas;
    }

    private @Nullable Address findBrokerAddress() {
        LiveBroker live = ownBroker();
        ReplicaEndpoint replica = Objects.requireNonNull(serving)
                .findEndpoint(settings.atStart().get(Keys.BROKER_NAME), settings.nodeId());
        return live != null ? live.address() : replica != null ? replica.addressFor("") : null;
    }

    private @Nullable LiveBroker ownBroker() {
        LiveBroker live =
                Objects.requireNonNull(serving).findBroker(settings.atStart().get(Keys.BROKER_NAME));
        return live != null && live.nodeId().equals(settings.nodeId()) ? live : null;
    }

    private boolean has(Role role) {
        return settings.atStart().get(Keys.ROLES).contains(role);
    }

    private void stopBecause(String reason) {
        LOG.error("{} It is stopping.", reason);
        Runnable stopping = () -> {
            stop();
            expelled.complete(reason);
        };
        new Thread(stopping, "sluice-expelled").start();
    }

    private static <T> T ofRole(@Nullable T part, Role role) {
        if (part == null) {
            throw new IllegalStateException("This node does not have the role " + role + ".");
        }
        return part;
    }
}
