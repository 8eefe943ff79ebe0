package io.sluice.admin.api;

import static io.sluice.admin.http.RoutePermission.PUBLIC;
import static io.sluice.admin.http.RoutePermission.VIEWER;

import io.sluice.admin.Administered;
import io.sluice.admin.http.Contract;
import io.sluice.admin.http.Endpoint;
import io.sluice.admin.http.Exchange;
import io.sluice.admin.metrics.Metrics;
import io.vertx.core.Future;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerResponse;
import java.util.List;

/** The endpoints about this node alone: its health and its metrics. */
record HealthApi(Administered node, Metrics metrics) {
    List<Endpoint> endpoints() {
        return List.of(
                Endpoint.get("/health/live", PUBLIC, "Fails if a log has stopped, which only a restart mends.")
                        .writing(Contract.JSON, http -> up(node.health()::checkLive, http.response())),
                Endpoint.get(
                                "/health/ready",
                                PUBLIC,
                                "Says why not, unless the node serves, is reached by its peers and is in sync.")
                        .writing(Contract.JSON, http -> up(node.health()::checkReady, http.response())),
                Endpoint.get("/metrics", VIEWER, "Gives this node's metrics, for Prometheus.")
                        .writing("text/plain", this::scrape));
    }

    /** It does not wait for a worker, which a slow disk could be holding. */
    static Future<Void> up(Runnable check, HttpServerResponse response) {
        check.run();
        return response.putHeader(HttpHeaders.CONTENT_TYPE, Contract.JSON).end("{\"status\":\"up\"}\n");
    }

    static Future<Void> writeMetrics(String text, HttpServerResponse response) {
        return response.putHeader(HttpHeaders.CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")
                .end(text);
    }

    private Future<Void> scrape(Exchange http) {
        return http.onWorker(() -> metrics.scrape(node)).compose(text -> writeMetrics(text, http.response()));
    }
}
