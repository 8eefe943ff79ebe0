package io.sluice.admin.api;

import static io.sluice.admin.http.RoutePermission.PUBLIC;
import static io.sluice.admin.http.RoutePermission.VIEWER;

import io.sluice.admin.Administered;
import io.sluice.admin.Phase;
import io.sluice.admin.http.Contract;
import io.sluice.admin.http.Endpoint;
import io.sluice.admin.http.Exchange;
import io.sluice.admin.metrics.Metrics;
import io.sluice.broker.operate.StorageProbe;
import io.sluice.model.ErrorCode;
import io.vertx.core.Future;
import io.vertx.core.http.HttpHeaders;
import java.util.List;
import java.util.function.Supplier;

/** The endpoints about this node alone: its health and its metrics. */
record HealthApi(Supplier<Phase> phase, Administered node, Metrics metrics) {
    List<Endpoint> endpoints() {
        return List.of(
                Endpoint.get("/health/live", PUBLIC, "Answers while the process does.")
                        .writing(Contract.JSON, HealthApi::up),
                Endpoint.get(
                                "/health/ready",
                                PUBLIC,
                                "Fails while the node starts or stops, or if its log has stopped.")
                        .writing(Contract.JSON, this::ready),
                Endpoint.get("/metrics", VIEWER, "Gives this node's metrics, for Prometheus.")
                        .writing("text/plain", this::scrape));
    }

    /** A full disk leaves the node ready, because it still serves reads. */
    private Future<Void> ready(Exchange http) {
        StorageProbe storage = node.storage();
        if (storage != null && storage.logHasStopped()) {
            throw ErrorCode.STORE_FAILED.exception("The log has stopped. Restart the node.");
        }
        return switch (phase.get()) {
            case SERVING -> up(http);
            case STARTING -> throw ErrorCode.UNAVAILABLE.exception("The node is starting.");
            case STOPPING -> throw ErrorCode.UNAVAILABLE.exception("The node is stopping.");
        };
    }

    /** It does not wait for a worker, which a slow disk could be holding. */
    private static Future<Void> up(Exchange http) {
        return http.response()
                .putHeader(HttpHeaders.CONTENT_TYPE, Contract.JSON)
                .end("{\"status\":\"up\"}\n");
    }

    private Future<Void> scrape(Exchange http) {
        return http.onWorker(() -> metrics.scrape(node))
                .compose(text -> http.response()
                        .putHeader(HttpHeaders.CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")
                        .end(text));
    }
}
