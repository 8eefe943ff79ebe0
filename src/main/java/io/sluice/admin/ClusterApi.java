package io.sluice.admin;

import static io.vertx.core.http.HttpMethod.GET;

import io.sluice.ops.AuditOps;
import io.sluice.ops.BrokerOps;
import io.sluice.ops.Paging;
import io.vertx.core.Future;
import java.util.List;
import java.util.function.Function;

/** The endpoints that list brokers, alerts and the audit log. */
record ClusterApi(BrokerOps brokers, AuditOps audit) {
    List<Endpoint> endpoints() {
        return List.of(
                list("/brokers", brokers::list),
                list("/alerts", brokers::alerts),
                list("/audit", paging -> Future.succeededFuture(audit.recent(paging))));
    }

    private static Endpoint list(String path, Function<Paging, Future<? extends Record>> page) {
        return Endpoint.of(
                        GET,
                        Endpoint.API + path,
                        http -> page.apply(http.query().paging()).compose(http::answer))
                .taking(Query.PAGING);
    }
}
