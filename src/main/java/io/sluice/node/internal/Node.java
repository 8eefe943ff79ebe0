package io.sluice.node.internal;

import io.sluice.admin.AdminVerticle;
import io.sluice.admin.Metrics;
import io.sluice.admin.Phase;
import io.sluice.broker.BrokerOptions;
import io.sluice.broker.BrokerState;
import io.sluice.broker.BrokerVerticle;
import io.sluice.broker.operate.StorageProbe;
import io.sluice.broker.topic.RoutePublisher;
import io.sluice.cluster.LiveBroker;
import io.sluice.cluster.LocalRouteMaps;
import io.sluice.cluster.RouteMaps;
import io.sluice.cluster.RouteTable;
import io.sluice.config.Keys;
import io.sluice.config.Role;
import io.sluice.config.Settings;
import io.sluice.model.Address;
import io.sluice.namesrv.NamesrvVerticle;
import io.sluice.rocketmq.StockBroker;
import io.sluice.rocketmq.StockNamesrv;
import io.sluice.store.disk.Disk;
import io.vertx.core.Deployable;
import io.vertx.core.DeploymentOptions;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import java.io.IOException;
import java.net.InetAddress;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A running standalone node. Starting and closing block. */
public final class Node implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Node.class);

    /** The other cores are for the writer, the disk readers and the kernel. */
    private static final int BROKER_LOOPS =
            Math.max(1, Math.min(Runtime.getRuntime().availableProcessors() / 2, 16));

    private final Parts parts = new Parts();
    private final Settings settings;
    private @Nullable Address namesrvAddress;
    private @Nullable Address brokerAddress;
    private @Nullable Address adminAddress;
    private volatile Phase phase = Phase.STARTING;

    private Node(Settings settings) {
        this.settings = settings;
    }

    /** Returns once every role serves. If it throws, nothing is left running. */
    public static Node start(Settings settings, Disk disk) throws IOException {
        settings.warnings().forEach(warning -> LOG.warn("{}", warning));
        Node node = new Node(settings);
        try {
            node.startParts(disk);
            node.phase = Phase.SERVING;
            return node;
        } catch (IOException | RuntimeException e) {
            node.close();
            throw e;
        }
    }

    public Address namesrvAddress() {
        return ofRole(namesrvAddress, Role.NAMESRV);
    }

    public Address brokerAddress() {
        return ofRole(brokerAddress, Role.BROKER);
    }

    /** Where the HTTP API is reached: at the address that it is bound to, unless that is every address. */
    public Address adminAddress() {
        return ofRole(adminAddress, Role.ADMIN);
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

    private void startParts(Disk disk) throws IOException {
        Metrics metrics = settings.get(Keys.ROLES).contains(Role.ADMIN) ? parts.add(new Metrics()) : null;
        // Vert.x takes as long to load as the storage does, and neither needs the other.
        CompletableFuture<Vertx> loading =
                CompletableFuture.supplyAsync(() -> newVertx(metrics), job -> new Thread(job).start());
        parts.add(() -> await(loading.join().close()));
        Storage storage = Storage.open(settings, disk, parts);
        Vertx vertx = loading.join();

        RouteMaps maps = new LocalRouteMaps();
        RouteTable routes = new RouteTable(storage.catalog()::current);
        maps.listen(routes);
        BrokerState broker = storage.broker();
        BrokerOptions options = broker.options();
        if (metrics != null) {
            // First to start and so last to stop, so that it can say that the node is not ready.
            adminAddress = startAdmin(vertx, storage, routes, metrics);
        }
        brokerAddress = startBroker(vertx, broker, routes);
        LiveBroker live = new LiveBroker(
                options.cluster(), options.name(), brokerAddress, broker.store().epoch());
        RoutePublisher publisher = RoutePublisher.start(maps, live, broker.topics());
        if (settings.get(Keys.ROLES).contains(Role.NAMESRV)) {
            NamesrvVerticle namesrv = new NamesrvVerticle(
                    options.host(), settings.get(Keys.NAMESRV_PORT), routes, new StockNamesrv(routes));
            deploy(vertx, List.of(namesrv));
            namesrvAddress = new Address(options.advertisedHost(), namesrv.port());
        }
        parts.add(publisher);
    }

    private Address startAdmin(Vertx vertx, Storage storage, RouteTable routes, Metrics metrics) throws IOException {
        StorageProbe probe = new StorageProbe(
                storage.broker(), storage.directory(), storage.damage(), settings.get(Keys.DISK_RESERVE_BYTES));
        AdminVerticle admin = new AdminVerticle(settings.get(Keys.ADMIN_PORT), probe, routes, metrics, () -> phase);
        deploy(vertx, List.of(admin));
        BrokerOptions options = storage.broker().options();
        boolean everywhere = InetAddress.getByName(options.host()).isAnyLocalAddress();
        return new Address(everywhere ? options.advertisedHost() : options.host(), admin.port());
    }

    private Address startBroker(Vertx vertx, BrokerState broker, RouteTable routes) throws IOException {
        List<BrokerVerticle> loops = Stream.generate(() -> new BrokerVerticle(broker, routes, StockBroker::new))
                .limit(BROKER_LOOPS)
                .toList();
        deploy(vertx, loops);
        return new Address(broker.options().advertisedHost(), loops.get(0).port());
    }

    /** The instances are one deployment, so that they stop together. */
    private void deploy(Vertx vertx, List<? extends Deployable> instances) throws IOException {
        DeploymentOptions options = new DeploymentOptions().setInstances(instances.size());
        String id = await(vertx.deployVerticle(instances.iterator()::next, options));
        parts.add(() -> await(vertx.undeploy(id)));
    }

    private static Vertx newVertx(@Nullable Metrics metrics) {
        VertxOptions options = new VertxOptions()
                .setEventLoopPoolSize(BROKER_LOOPS + 2)
                .setPreferNativeTransport(true)
                .setFileSystemOptions(new FileSystemOptions()
                        .setClassPathResolvingEnabled(false)
                        .setFileCachingEnabled(false));
        return metrics == null
                ? Vertx.vertx(options)
                : metrics.instrument(Vertx.builder(), options).build();
    }

    private static <T> T await(Future<T> future) throws IOException {
        try {
            return future.toCompletionStage().toCompletableFuture().join();
        } catch (CompletionException e) {
            throw asIoException(e);
        }
    }

    static IOException asIoException(CompletionException failure) {
        Throwable cause = failure.getCause() == null ? failure : failure.getCause();
        return cause instanceof IOException io ? io : new IOException(cause.getMessage(), cause);
    }

    private static Address ofRole(@Nullable Address address, Role role) {
        if (address == null) {
            throw new IllegalStateException("This node does not have the role " + role + ".");
        }
        return address;
    }
}
