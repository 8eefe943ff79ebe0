package io.sluice.node.internal;

import io.sluice.admin.metrics.Metrics;
import io.sluice.catalog.Catalog;
import io.sluice.cluster.ClusterOptions;
import io.sluice.cluster.share.Grid;
import io.sluice.heap.Machine;
import io.sluice.thread.Threads;
import io.vertx.core.Deployable;
import io.vertx.core.DeploymentOptions;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.VertxBuilder;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A node's Vert.x. It loads in the background, and whatever needs it waits for that. */
final class Verticles implements AutoCloseable {

    /** Leaving the event bus writes to the shared maps, which stall while another node is frozen. */
    private static final long LEAVE_BUS_WITHIN_MS = 3000;

    private final int brokerLoops;
    private final @Nullable Metrics metrics;
    private final Closeables parts;
    private @Nullable CompletableFuture<Vertx> vertx;
    private volatile @Nullable Grid grid;

    /** With 0 for {@code brokerLoops}, their number follows from the cores. */
    Verticles(int brokerLoops, @Nullable Metrics metrics, Closeables parts) {
        this.brokerLoops = brokerLoops > 0 ? brokerLoops : Machine.current().brokerLoops();
        this.metrics = metrics;
        this.parts = parts;
    }

    int brokerLoops() {
        return brokerLoops;
    }

    void loadAlone() {
        load(() -> {
            VertxOptions options = options();
            return builder(options).build();
        });
    }

    void loadClustered(ClusterOptions cluster, UUID clusterId, Catalog catalog) {
        load(() -> {
            Grid joined = Grid.join(cluster, clusterId, catalog);
            grid = joined;
            VertxOptions options = options();
            return Blocking.await(joined.cluster(builder(options), options));
        });
    }

    Grid grid() throws IOException {
        loaded();
        return Objects.requireNonNull(grid);
    }

    /** The instances are one deployment, so that they stop together. */
    void deploy(List<? extends Deployable> instances) throws IOException {
        deploy(instances, parts);
    }

    /** For those that may stop before the node does. */
    void deploy(List<? extends Deployable> instances, Closeables owner) throws IOException {
        Vertx running = loaded();
        DeploymentOptions options = new DeploymentOptions().setInstances(instances.size());
        String id = Blocking.await(running.deployVerticle(instances.iterator()::next, options));
        owner.add(() -> Blocking.await(running.undeploy(id)));
    }

    /** For a verticle that only listens on the event bus: the node's stop does not wait for it to leave. */
    void deployOnBus(Deployable verticle) throws IOException {
        Vertx running = loaded();
        String id = Blocking.await(running.deployVerticle(verticle));
        parts.add(() -> running.undeploy(id));
    }

    /**
     * The same, but its start does not wait either. A broker that takes over does so when a node has just been lost.
     */
    Future<String> deployOnBusSoon(Deployable verticle, Closeables owner) throws IOException {
        Vertx running = loaded();
        Future<String> deployed = running.deployVerticle(verticle);
        owner.add(() -> deployed.compose(running::undeploy));
        return deployed;
    }

    @Override
    public void close() throws IOException {
        Vertx running = vertx == null
                ? null
                : vertx.exceptionally(alreadyReported -> null).join();
        Future<Void> closed = running == null ? Future.succeededFuture() : running.close();
        Grid joined = grid;
        if (joined == null) {
            Blocking.await(closed);
            return;
        }
        Threads.poll(closed::isComplete, LEAVE_BUS_WITHIN_MS);
        joined.close();
        Threads.poll(closed::isComplete, LEAVE_BUS_WITHIN_MS);
    }

    private Vertx loaded() throws IOException {
        return Blocking.await(Objects.requireNonNull(vertx));
    }

    private void load(Callable<Vertx> job) {
        CompletableFuture<Vertx> loading = new CompletableFuture<>();
        vertx = loading;
        Runnable loader = () -> {
            try {
                loading.complete(job.call());
            } catch (LinkageError e) {
                loading.completeExceptionally(new MissingLibrary(e));
            } catch (Exception | Error e) {
                loading.completeExceptionally(e);
            }
        };
        new Thread(loader, "sluice-load").start();
    }

    private VertxBuilder builder(VertxOptions options) {
        return metrics == null ? Vertx.builder().with(options) : metrics.instrument(Vertx.builder(), options);
    }

    private VertxOptions options() {
        return new VertxOptions()
                .setEventLoopPoolSize(brokerLoops + 2)
                .setPreferNativeTransport(true)
                .setFileSystemOptions(new FileSystemOptions()
                        .setClassPathResolvingEnabled(false)
                        .setFileCachingEnabled(false));
    }
}
