package io.sluice.node.internal;

import io.sluice.admin.NodeHealth;
import io.sluice.admin.api.AdminVerticle;
import io.sluice.admin.api.StartupVerticle;
import io.sluice.config.Keys;
import io.sluice.config.Settings;
import io.sluice.security.ServerTls;
import io.sluice.thread.Threads;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Answers on a node's HTTP ports from its first second until the API takes them over, with a Vert.x of its own. */
final class StartupHttp implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(StartupHttp.class);

    /** A standalone node is usually up sooner, and is then spared the cost. */
    private static final long STANDALONE_AFTER_MS = 700;

    private final Map<AdminVerticle.Scope, StartupVerticle> wanted = new EnumMap<>(AdminVerticle.Scope.class);
    private final Map<AdminVerticle.Scope, Future<String>> deployed = new EnumMap<>(AdminVerticle.Scope.class);
    private @Nullable Vertx vertx;

    StartupHttp(Settings settings, @Nullable ServerTls tls, NodeHealth health) throws IOException {
        String host = NodeOptions.bound(settings).getHostAddress();
        for (AdminVerticle.Scope scope : NodeOptions.httpScopes(settings)) {
            int port = settings.get(scope.port());
            if (port != 0) { // nobody could know a free one yet
                wanted.put(scope, new StartupVerticle(host, port, scope, tls, health));
            }
        }
        long afterMs = settings.find(Keys.CLUSTER_MEMBERS).isPresent() ? 0 : STANDALONE_AFTER_MS;
        if (!wanted.isEmpty()) {
            CompletableFuture.delayedExecutor(
                            afterMs,
                            TimeUnit.MILLISECONDS,
                            job -> Threads.daemon("sluice-startup", job).start())
                    .execute(this::listen);
        }
    }

    /** Completes once that port is free. */
    synchronized Future<?> release(AdminVerticle.Scope scope) {
        wanted.remove(scope);
        Future<String> listening = deployed.remove(scope);
        Vertx running = vertx;
        return listening == null || running == null
                ? Future.succeededFuture()
                : listening.compose(running::undeploy).otherwiseEmpty();
    }

    @Override
    public void close() throws IOException {
        Vertx running;
        Future<?> listening;
        synchronized (this) {
            wanted.clear();
            listening = Future.join(List.copyOf(deployed.values())).otherwiseEmpty();
            running = vertx;
            vertx = null;
        }
        if (running != null) {
            Blocking.await(listening); // or Netty reports the port that it was still opening
            Blocking.await(running.close());
        }
    }

    /** A port that is taken is reported when the API asks for it. */
    private synchronized void listen() {
        if (!wanted.isEmpty()) {
            Vertx started = Vertx.vertx(Verticles.options(1));
            vertx = started;
            wanted.forEach((scope, verticle) -> deployed.put(
                    scope,
                    started.deployVerticle(verticle).onFailure(failure -> LOG.debug("No health check yet", failure))));
        }
    }
}
