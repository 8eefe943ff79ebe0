package io.sluice.admin;

import static io.vertx.core.http.HttpMethod.GET;
import static io.vertx.core.http.HttpMethod.POST;

import io.sluice.admin.body.Force;
import io.sluice.admin.body.PlanChoice;
import io.sluice.ops.MoveOps;
import io.vertx.core.Future;
import java.util.List;

/** The endpoints for queues that are being removed, and for rebalancing. */
record MoveApi(MoveOps moves, Budget budget) {
    private static final String REMOVALS = Endpoint.API + "/removals";
    private static final String REBALANCE = Endpoint.API + "/rebalance";

    List<Endpoint> endpoints() {
        return List.of(
                Endpoint.of(GET, REMOVALS, this::list).taking(List.of("topic", "broker", "limit", "cursor")),
                Endpoint.of(POST, REMOVALS + "/force", this::force),
                Endpoint.of(GET, REBALANCE, this::plan).taking(List.of("cluster", "topic")),
                Endpoint.of(POST, REBALANCE, this::rebalance));
    }

    private Future<Void> list(Exchange http) {
        Query query = http.query();
        return moves.removals(query.text("topic"), query.text("broker"), query.paging())
                .compose(http::answer);
    }

    private Future<Void> force(Exchange http) {
        return http.smallBody(budget, Force.class)
                .compose(body -> moves.force(body.topic(), body.broker(), http.cause(body.reason())))
                .compose(forced -> http.answerNothing());
    }

    private Future<Void> plan(Exchange http) {
        Query query = http.query();
        return moves.plan(query.text("cluster"), query.text("topic")).compose(http::answer);
    }

    private Future<Void> rebalance(Exchange http) {
        return http.smallBody(budget, PlanChoice.class)
                .compose(body ->
                        moves.rebalance(body.checkedPlan(), body.cluster(), body.topic(), http.cause(body.reason())))
                .compose(applied -> http.answerNothing());
    }
}
