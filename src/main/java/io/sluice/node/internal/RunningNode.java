package io.sluice.node.internal;

import io.sluice.admin.Administered;
import io.sluice.admin.Phase;
import io.sluice.admin.api.AdminVerticle;
import io.sluice.admin.metrics.Metrics;
import io.sluice.broker.operate.StorageProbe;
import io.sluice.broker.topic.RoutePublisher;
import io.sluice.catalog.journal.AuditFiles;
import io.sluice.catalog.journal.CatalogStore;
import io.sluice.cluster.ClusterOptions;
import io.sluice.cluster.DirectBrokerCalls;
import io.sluice.cluster.LiveBroker;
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
import io.sluice.security.ServerTls;
import io.sluice.store.log.Replication;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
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
    private final OwnBroker own = new OwnBroker();
    private @Nullable Address adminAddress;
    private @Nullable Address metricsAddress;
    private @Nullable Address grpcAddress;
    private @Nullable Address clusterAddress;
    private boolean encrypted;
    private volatile Phase phase = Phase.STARTING;

    private RunningNode(Settings settings, BooleanSupplier cancelled) {
        this.settings = new LiveSettings(settings);
        this.cancelled = cancelled;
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
            node.phase = Phase.SERVING;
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

    public Address brokerAddress() {
        return ofRole(own.live(), Role.BROKER).address();
    }

    /** Null unless it serves a broker now. */
    public @Nullable StorageProbe storage() {
        return own.storage();
    }

    /** False also for a replica that is not its broker's master. */
    public boolean servesBroker() {
        return own.live() != null;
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

    /** Leaves the routes, answers what is in flight, and then syncs. Returns whether all of that went well. */
    public boolean stop() {
        phase = Phase.STOPPING;
        return parts.close();
    }

    @Override
    public void close() {
        stop();
    }

    private void startParts(Settings given, Machine machine) throws IOException {
        Metrics metrics = startMetrics(given);
        ServerTls tls = startTls(given);
        Verticles verticles = parts.add(new Verticles(given.get(Keys.BROKER_EVENT_LOOPS), metrics, parts));
        NodeStorage nodeStorage = openStorage(given, machine, verticles);
        Administered administered = administer(given, nodeStorage, metrics, tls);
        Roles roles = new Roles(given, verticles, administered);

        ClusterMember member = nodeStorage.member();
        SharedRoutes shared = member == null ? null : joinBus(roles, member);
        if (metrics != null) {
            serveHttp(roles, metrics); // first to start and so last to stop, to say that the node is not ready
        }
        AutoCloseable broker = shared == null ? serveAlone(roles) : serveInCluster(roles, nodeStorage, shared);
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
        nodeStorage.onExpelled(this::stopBecause);
    }

    private @Nullable Metrics startMetrics(Settings given) {
        if (has(Role.ADMIN) || given.find(Keys.METRICS_PORT).isPresent()) {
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

    /** Vert.x takes as long to load as the storage does, so it begins as soon as it can: in a cluster, once joined. */
    private NodeStorage openStorage(Settings given, Machine machine, Verticles verticles) throws IOException {
        ClusterOptions cluster = ClusterSettings.read(given);
        if (cluster == null) {
            verticles.loadAlone();
        }
        NodeStorage nodeStorage = NodeStorage.open(given, cluster, machine, parts, cancelled);
        if (cluster != null) {
            clusterAddress = cluster.address();
            verticles.loadClustered(
                    cluster,
                    nodeStorage.directory().clusterId(),
                    nodeStorage.catalog().current());
        }
        return nodeStorage;
    }

    /** Readies all that the roles stand on: the routes, the settings, a standalone node's log, and access control. */
    private Administered administer(
            Settings given, NodeStorage nodeStorage, @Nullable Metrics metrics, @Nullable ServerTls tls)
            throws IOException {
        Serving serving = nodeStorage.catalog().follow(Serving::new);
        CatalogStore settling = new SettlingCatalogStore(nodeStorage.catalog(), serving);
        CatalogStore catalog = metrics == null ? settling : metrics.instrument(settling);
        settings.follow(catalog, nodeStorage.directory().nodeId().toString());
        settings.share(catalog, cancelled);
        ClusterMember member = nodeStorage.member();
        if (member == null) {
            own.hold(nodeStorage.openBroker(settings, catalog, Replication.NONE, parts), parts);
        }
        return new Administered(
                catalog,
                new RouteTable(serving),
                own::storage,
                member == null ? null : member::quorumStatus,
                settings,
                new AuditFiles(
                        nodeStorage.directory().disk(), nodeStorage.directory().auditPath()),
                AccessSetup.start(given, catalog, nodeStorage.directory().root(), cancelled),
                tls,
                given.get(Keys.MAX_MESSAGE_SIZE));
    }

    private SharedRoutes joinBus(Roles roles, DirectBrokerCalls line) throws IOException {
        Verticles verticles = roles.verticles();
        SharedRoutes shared =
                new SharedRoutes(verticles.grid(), line, roles.routes().serving(), settings::leaseTimes);
        verticles.deployOnBus(shared.verticle());
        parts.add(shared).start();
        CatalogStore catalog = roles.administered().catalog();
        BusAddress address =
                BusAddress.of(Objects.requireNonNull(catalog.current().findNode(settings.nodeId())));
        verticles.deployOnBus(new CallVerticle<>(
                address, LocalNode.CALLS, context -> new LocalNode(settings, catalog, roles.routes(), context)));
        return shared;
    }

    private void serveHttp(Roles roles, Metrics metrics) throws IOException {
        if (has(Role.ADMIN)) {
            adminAddress = roles.http(AdminVerticle.Scope.ALL, metrics, () -> phase);
        }
        if (settings.atStart().find(Keys.METRICS_PORT).isPresent()) {
            metricsAddress = roles.http(AdminVerticle.Scope.MONITORING, metrics, () -> phase);
        }
    }

    /** Returns what takes the broker out of the routes. */
    private AutoCloseable serveAlone(Roles roles) throws IOException {
        StorageProbe storage = Objects.requireNonNull(own.storage());
        LiveBroker live = roles.broker(storage, storage.broker().store().epoch(), settings::proxyUrls, parts);
        own.serving(live);
        return parts.add(RoutePublisher.start(
                roles.routes().serving(), live, storage.broker().topics()));
    }

    /** The same, or null without that role. It also waits for the other brokers' routes. */
    private @Nullable AutoCloseable serveInCluster(Roles roles, NodeStorage nodeStorage, SharedRoutes shared)
            throws IOException {
        ReplicaRole replica = null;
        if (has(Role.BROKER)) {
            replica = parts.add(
                    new ReplicaRole(new BrokerStarter(nodeStorage, settings, roles, shared, own), this::stopBecause));
            replica.start();
        }
        nodeStorage.awaitRoutes(shared, cancelled);
        return replica;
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
