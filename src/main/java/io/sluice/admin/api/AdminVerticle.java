package io.sluice.admin.api;

import io.sluice.admin.Administered;
import io.sluice.admin.http.Endpoint;
import io.sluice.admin.http.HttpAuthHandler;
import io.sluice.admin.http.HttpConnections;
import io.sluice.admin.http.Routing;
import io.sluice.admin.http.SiteCheck;
import io.sluice.admin.metrics.Metrics;
import io.sluice.config.Keys;
import io.sluice.config.Setting;
import io.sluice.config.Settings;
import io.sluice.config.TrustedProxies;
import io.sluice.security.Logins;
import io.sluice.security.ServerTls;
import io.sluice.wire.server.Ports;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import io.vertx.core.http.ClientAuth;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.net.ServerSSLOptions;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Serves the HTTP API, on one event loop. */
public final class AdminVerticle extends VerticleBase {
    private static final int MAX_IDLE_SECONDS = 60;
    private static final long SWEEP_EVERY_MS = 2000;
    private static final Duration STOP_WITHIN = Duration.ofSeconds(10);

    /** What is served. */
    public enum Scope {
        ALL,
        /** Health and metrics. */
        MONITORING;

        public Setting<Integer> port() {
            return this == ALL ? Keys.ADMIN_PORT : Keys.METRICS_PORT;
        }

        HttpServerOptions serverOptions(@Nullable ServerTls tls) {
            HttpServerOptions options =
                    new HttpServerOptions().setHttp2ClearTextEnabled(false).setIdleTimeout(MAX_IDLE_SECONDS);
            if (tls != null) {
                ServerSSLOptions ssl = sslOptions(tls);
                options.setSsl(true)
                        .setKeyCertOptions(ssl.getKeyCertOptions())
                        .setTrustOptions(ssl.getTrustOptions())
                        .setClientAuth(ssl.getClientAuth());
            }
            return options;
        }

        /** A health probe has no certificate to show. */
        private ServerSSLOptions sslOptions(ServerTls tls) {
            return this == ALL ? tls.forHttp() : tls.forHttp().copy().setClientAuth(ClientAuth.NONE);
        }
    }

    private final String host;
    private final Scope scope;
    private final Administered node;
    private final Metrics metrics;
    private final Supplier<Future<?>> freePort;
    private volatile int port;
    private @Nullable HttpServer server;

    /** Port 0 picks a free one. {@code freePort} ends what has held it while the node started. */
    public AdminVerticle(
            String host, int port, Scope scope, Administered node, Metrics metrics, Supplier<Future<?>> freePort) {
        this.port = port;
        this.host = host;
        this.scope = scope;
        this.node = node;
        this.metrics = metrics;
        this.freePort = freePort;
    }

    /** Known once it has started. */
    public int port() {
        return port;
    }

    @Override
    public Future<?> start() {
        ServerTls tls = node.tls();
        if (tls != null) {
            tls.onRenewal(() -> context.runOnContext(
                    now -> Objects.requireNonNull(server).updateSSLOptions(scope.sslOptions(tls), true)));
        }
        Settings settings = node.settings().atStart();
        HttpConnections connections = new HttpConnections(
                settings.get(Keys.MAX_CONNECTIONS_PER_ADDRESS),
                Math.min(MAX_IDLE_SECONDS, settings.get(Keys.MAX_IDLE_SECONDS)));
        vertx.setPeriodic(SWEEP_EVERY_MS, tick -> connections.closeIdle());
        Logins logins = new Logins(context);
        HttpAuthHandler auth = new HttpAuthHandler(
                node.guard(),
                logins,
                settings.find(Keys.ADMIN_TRUSTED_PROXIES).orElse(TrustedProxies.NONE),
                scope == Scope.ALL ? new SiteCheck(ownNames(settings)) : null);
        Endpoints api = new Endpoints(node, metrics, context);
        List<Endpoint> endpoints = scope == Scope.ALL ? api.all(logins) : api.monitoring();
        HttpServer made = vertx.createHttpServer(scope.serverOptions(tls))
                .connectionHandler(connections::admit)
                .invalidRequestHandler(Routing::refuseUnreadable)
                .requestHandler(new Routing(vertx, connections, auth, endpoints));
        server = made;
        return Future.fromCompletionStage(freePort.get().toCompletionStage(), context)
                .compose(free -> made.listen(port, host))
                .recover(failure -> Future.failedFuture(
                        Ports.cannotListen(host, port, scope.port().name(), failure)))
                .andThen((listening, failure) -> port = failure == null ? listening.actualPort() : port);
    }

    /** Requests in flight get their answers first. */
    @Override
    public Future<?> stop() {
        return server == null ? Future.succeededFuture() : server.shutdown(STOP_WITHIN);
    }

    private static Set<String> ownNames(Settings settings) {
        Stream<String> configured = Stream.of(Keys.BIND_ADDRESS, Keys.BROKER_IP1, Keys.CLUSTER_HOST)
                .flatMap(key -> settings.find(key).stream());
        Stream<String> allowed = settings.find(Keys.ADMIN_ALLOWED_HOSTS).orElse(List.of()).stream();
        return Stream.concat(Stream.of("localhost"), Stream.concat(configured, allowed))
                .map(name -> name.toLowerCase(Locale.ROOT))
                .collect(Collectors.toSet());
    }
}
