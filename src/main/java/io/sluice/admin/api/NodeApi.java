package io.sluice.admin.api;

import static io.sluice.admin.http.RoutePermission.ADMIN;
import static io.sluice.admin.http.RoutePermission.USER;

import io.sluice.admin.body.BadField;
import io.sluice.admin.body.NodeChange;
import io.sluice.admin.http.Budget;
import io.sluice.admin.http.Endpoint;
import io.sluice.admin.http.Exchange;
import io.sluice.ops.cluster.NodeOps;
import io.sluice.ops.common.Action;
import io.sluice.ops.view.NodeView;
import java.util.List;

/** The endpoints for the nodes of a cluster, and their votes. A node is named by its address or its broker. */
record NodeApi(NodeOps nodes, Budget budget) {
    private static final String NODES = Endpoint.API + "/nodes";
    private static final String NODE = NODES + "/:name";

    List<Endpoint> endpoints() {
        return List.of(
                Endpoint.get(NODES, USER, "Lists a cluster's nodes, and its leader.")
                        .answering(NodeView.Listing.class, http -> nodes.list()),
                Endpoint.patch(NODE, ADMIN, "Gives a node a vote or takes it away, or drains it of its replicas.")
                        .conditional()
                        .accepting(NodeChange.class, budget)
                        .changing(NodeView.class, this::change),
                Endpoint.delete(
                                NODE,
                                ADMIN,
                                "Forgets a node. One that runs has its replicas moved first, and goes once it stops.")
                        .deleting(http -> nodes.remove(http.name(), http.requestContext())));
    }

    private Action<NodeView> change(Exchange http, NodeChange body) {
        if (body.votes() != null && body.drained() == null) {
            return nodes.changeVote(http.name(), body.votes(), http.expectedVersion(), http.requestContext());
        }
        if (body.drained() != null && body.votes() == null) {
            return nodes.changeDrain(http.name(), body.drained(), http.expectedVersion(), http.requestContext());
        }
        throw new BadField("votes", "Give either 'votes' or 'drained'.");
    }
}
