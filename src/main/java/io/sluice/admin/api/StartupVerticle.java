package io.sluice.admin.api;

import io.sluice.admin.NodeHealth;
import io.sluice.admin.http.Problems;
import io.sluice.admin.metrics.HealthMetrics;
import io.sluice.security.ServerTls;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import org.jspecify.annotations.Nullable;

/**
 * Holds an HTTP port while the node has no catalog yet, and so no API and no users. It answers the health checks, gives
 * the metrics that say the same, and tells any other caller what the node is waiting for.
 */
public final class StartupVerticle extends VerticleBase {
    private final String host;
    private final int port;
    private final AdminVerticle.Scope scope;
    private final @Nullable ServerTls tls;
    private final NodeHealth health;

    public StartupVerticle(
            String host, int port, AdminVerticle.Scope scope, @Nullable ServerTls tls, NodeHealth health) {
        this.host = host;
        this.port = port;
        this.scope = scope;
        this.tls = tls;
        this.health = health;
    }

    @Override
    public Future<?> start() {
        return vertx.createHttpServer(scope.serverOptions(tls))
                .requestHandler(request -> Future.succeededFuture(request)
                        .compose(this::answer)
                        .recover(failure -> Problems.answer(request, failure, false))
                        .onComplete(done -> request.connection().close()))
                .listen(port, host);
    }

    private Future<Void> answer(HttpServerRequest request) {
        HttpServerResponse response = request.response().putHeader(HttpHeaders.CONNECTION, HttpHeaders.CLOSE);
        return switch (request.path()) {
            case "/health/live" -> HealthApi.up(health::checkLive, response);
            case "/metrics" ->
                vertx.executeBlocking(new HealthMetrics(health)::scrape)
                        .compose(text -> HealthApi.writeMetrics(text, response));
            default -> HealthApi.up(health::checkReady, response);
        };
    }
}
