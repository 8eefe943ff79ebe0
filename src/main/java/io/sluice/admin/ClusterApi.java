package io.sluice.admin;

import static io.vertx.core.http.HttpMethod.GET;

import io.sluice.ops.Operations;
import io.sluice.ops.Paging;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** The endpoints for brokers, moving queues, alerts and the audit log. */
record ClusterApi(Operations ops, Budget budget) {
    List<Endpoint> endpoints() {
        List<Endpoint> all = new ArrayList<>(List.of(
                list("/brokers", ops.brokers()::list),
                list("/alerts", ops.alerts()::list),
                list("/audit", paging -> Future.succeededFuture(ops.audit().recent(paging)))));
        all.addAll(new BrokerApi(ops.brokers(), budget).endpoints());
        all.addAll(new MoveApi(ops.moves(), budget).endpoints());
        return all;
    }

    private static Endpoint list(String path, Function<Paging, Future<? extends Record>> page) {
        return Endpoint.of(
                        GET,
                        Endpoint.API + path,
                        http -> page.apply(http.query().paging()).compose(http::answer))
                .taking(Query.PAGING);
    }
}
