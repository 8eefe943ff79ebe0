package io.sluice.admin;

import io.sluice.admin.body.NodeChange;
import io.sluice.ops.NodeOps;
import io.vertx.core.Future;
import io.vertx.core.http.HttpMethod;
import java.util.List;

/** The endpoints for the nodes of a cluster, and their votes. A node is named by its address or its broker. */
record MemberApi(NodeOps nodes, Budget budget) {
    private static final String NODES = Endpoint.API + "/nodes";
    private static final String NODE = NODES + "/:name";

    List<Endpoint> endpoints() {
        return List.of(
                Endpoint.of(HttpMethod.GET, NODES, http -> nodes.list().compose(http::answer)),
                Endpoint.of(HttpMethod.PATCH, NODE, this::change),
                Endpoint.of(HttpMethod.DELETE, NODE, this::remove).taking(List.of("reason")));
    }

    private Future<Void> change(Exchange http) {
        return http.smallBody(budget, NodeChange.class)
                .compose(body -> nodes.changeVote(http.name(), body.checkedVotes(), http.cause(body.reason())))
                .compose(http::answer);
    }

    private Future<Void> remove(Exchange http) {
        return nodes.remove(http.name(), http.cause(http.query().text("reason")))
                .compose(removed -> http.answerNothing());
    }
}
