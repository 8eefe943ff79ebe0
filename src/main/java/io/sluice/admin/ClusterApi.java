package io.sluice.admin;

import static io.vertx.core.http.HttpMethod.GET;

import io.sluice.ops.Operations;
import io.sluice.ops.Paging;
import io.vertx.core.Future;
import java.util.List;
import java.util.function.Function;

/** The endpoints that list brokers, alerts and the audit log. */
record ClusterApi(Operations ops, Budget budget) {
    List<Endpoint> endpoints() {
        return List.of(
                list("/brokers", ops.brokers()::list),
                list("/alerts", ops.brokers()::alerts),
                list("/audit", paging -> Future.succeededFuture(ops.audit().recent(paging))));
    }

    private static Endpoint list(String path, Function<Paging, Future<? extends Record>> page) {
        return Endpoint.of(
                        GET,
                        Endpoint.API + path,
                        http -> page.apply(http.query().paging()).compose(http::answer))
                .taking(Query.PAGING);
    }
}
