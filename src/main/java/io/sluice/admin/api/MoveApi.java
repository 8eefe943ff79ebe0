package io.sluice.admin.api;

import static io.sluice.admin.http.RoutePermission.ADMIN;
import static io.sluice.admin.http.RoutePermission.USER;
import static io.sluice.admin.http.RoutePermission.VIEWER;

import io.sluice.admin.body.Force;
import io.sluice.admin.body.PlanChoice;
import io.sluice.admin.http.Budget;
import io.sluice.admin.http.Endpoint;
import io.sluice.admin.http.Exchange;
import io.sluice.admin.http.Parameter;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.command.Rebalance;
import io.sluice.ops.common.Action;
import io.sluice.ops.topic.MoveOps;
import io.sluice.ops.view.Page;
import io.sluice.ops.view.RebalanceView;
import io.sluice.ops.view.RemovalView;
import io.vertx.core.Future;
import java.util.List;

/** The endpoints for queues that are being removed, and for rebalancing. */
record MoveApi(MoveOps moves, Budget budget) {
    private static final String REMOVALS = Endpoint.API + "/removals";
    private static final String REBALANCE = Endpoint.API + "/rebalance";
    private static final Parameter<String> TOPIC = Parameter.text("topic", "Only this topic's queues.");
    private static final Parameter<String> BROKER = Parameter.text("broker", "Only those on this broker.");
    private static final Parameter<String> CLUSTER = Parameter.text("cluster", "Only this cluster's brokers.");

    List<Endpoint> endpoints() {
        return List.of(
                Endpoint.get(REMOVALS, USER, "Lists the queues that are being removed, and what they wait for.")
                        .taking(TOPIC, BROKER)
                        .listing(RemovalView.class, this::list),
                Endpoint.post(REMOVALS + "/force", ADMIN, "Removes those queues, whether or not they have been read.")
                        .accepting(Force.class, budget)
                        .removing((http, body) -> moves.force(body.topic(), body.broker(), http.requestContext())),
                Endpoint.get(REBALANCE, VIEWER, "Shows a plan that would even out the brokers' queues.")
                        .taking(CLUSTER, TOPIC)
                        .answering(RebalanceView.class, this::plan),
                Endpoint.post(REBALANCE, ADMIN, "Applies that plan.")
                        .accepting(PlanChoice.class, budget)
                        .removing(this::rebalance));
    }

    private Future<Page<RemovalView>> list(Exchange http) {
        return moves.removals(http.find(TOPIC), http.find(BROKER), http.paging());
    }

    private Future<RebalanceView> plan(Exchange http) {
        return moves.plan(http.find(CLUSTER), http.find(TOPIC));
    }

    private Action<Catalog> rebalance(Exchange http, PlanChoice body) {
        return moves.act(new Rebalance(body.plan(), body.cluster(), body.topic(), http.requestContext()));
    }
}
