package io.sluice.node.internal;

import io.sluice.admin.metrics.Metrics;
import io.sluice.cluster.ClusterOptions;
import io.sluice.cluster.bus.ClusterBus;
import io.sluice.heap.Machine;
import io.sluice.thread.Threads;
import io.vertx.core.Deployable;
import io.vertx.core.DeploymentOptions;
import io.vertx.core.Vertx;
import io.vertx.core.VertxBuilder;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A node's Vert.x. It loads in the background, and whatever needs it waits for that. */
final class Verticles implements AutoCloseable {

    /** Closing a connection to a frozen node waits for what it has not taken. */
    private static final long CLOSE_BUS_WITHIN_MS = 3000;

    private final int brokerLoops;
    private final @Nullable Metrics metrics;
    private final Closeables parts;
    private @Nullable CompletableFuture<Vertx> vertx;

    /** With 0 for {@code brokerLoops}, their number follows from the cores. */
    Verticles(int brokerLoops, @Nullable Metrics metrics, Closeables parts) {
        this.brokerLoops = brokerLoops > 0 ? brokerLoops : Machine.current().brokerLoops();
        this.metrics = metrics;
        this.parts = parts;
    }

    int brokerLoops() {
        return brokerLoops;
    }

    /** {@code cluster} is null on a standalone node. */
    void load(@Nullable ClusterOptions cluster) {
        load(() -> {
            VertxOptions options = options(brokerLoops + 2);
            return cluster == null
                    ? builder(options).build()
                    : Blocking.await(ClusterBus.start(cluster, builder(options), options));
        });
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

    @Override
    public void close() throws IOException {
        Vertx running = vertx == null
                ? null
                : vertx.exceptionally(alreadyReported -> null).join();
        if (running != null && running.isClustered()) {
            Threads.poll(running.close()::isComplete, CLOSE_BUS_WITHIN_MS);
        } else if (running != null) {
            Blocking.await(running.close());
        }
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

    static VertxOptions options(int eventLoops) {
        return new VertxOptions()
                .setEventLoopPoolSize(eventLoops)
                .setPreferNativeTransport(true)
                .setFileSystemOptions(new FileSystemOptions()
                        .setClassPathResolvingEnabled(false)
                        .setFileCachingEnabled(false));
    }
}
