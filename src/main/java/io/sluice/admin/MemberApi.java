package io.sluice.admin;

import io.netty.handler.codec.http.HttpResponseStatus;
import io.sluice.admin.body.NodeChange;
import io.sluice.model.ErrorCode;
import io.sluice.ops.NodeOps;
import io.vertx.core.Future;
import io.vertx.core.http.HttpMethod;
import java.util.List;

/** The endpoints for the nodes of a cluster, and their votes. A node is named by its address or its broker. */
record MemberApi(NodeOps nodes, Budget budget) {
    private static final String NODES = Endpoint.API + "/nodes";
    private static final String NODE = NODES + "/:name";
    private static final int MAX_BODY_BYTES = 4 << 10;

    List<Endpoint> endpoints() {
        return List.of(
                Endpoint.of(HttpMethod.GET, NODES, http -> nodes.list().compose(http::answer)),
                Endpoint.of(HttpMethod.PATCH, NODE, this::change),
                Endpoint.of(HttpMethod.DELETE, NODE, this::remove).taking(List.of("reason")));
    }

    private Future<Void> change(Exchange http) {
        return http.body(budget, MAX_BODY_BYTES, ErrorCode.INVALID_REQUEST, NodeChange.class, body -> body)
                .compose(body -> nodes.changeVote(http.name(), body.checkedVotes(), http.cause(body.reason())))
                .compose(http::answer);
    }

    private Future<Void> remove(Exchange http) {
        return nodes.remove(http.name(), http.cause(http.query().text("reason")))
                .compose(removed -> http.response()
                        .setStatusCode(HttpResponseStatus.NO_CONTENT.code())
                        .end());
    }
}
