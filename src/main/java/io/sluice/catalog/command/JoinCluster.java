package io.sluice.catalog.command;

import io.sluice.catalog.AuditEntry.Action;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.Membership;
import io.sluice.catalog.Node;
import io.sluice.catalog.ReplicaSet;
import io.sluice.catalog.RequestContext;
import io.sluice.config.Role;
import io.sluice.model.Address;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Run at each start of a clustered node. It is always a change, so a node that has seen it has caught up.
 *
 * <p>A node that the catalog does not know takes the place, the vote and the broker name of one that had its address.
 * That is how a machine comes back after losing its disk.
 *
 * @param heapBytes the node's maximum heap
 * @param broker null if the node does not have that role
 */
public record JoinCluster(
        String nodeId,
        Address address,
        List<Role> roles,
        long heapBytes,
        Incarnation incarnation,
        @Nullable RegisterBroker broker,
        RequestContext context)
        implements Command {
    /** What the node asks for. */
    public enum Incarnation {
        /** The one that it has, if any. */
        KEEP,
        NEW,
        /** A new one, and no other voters. */
        ONLY
    }

    @Override
    public Transition decide(Catalog catalog, Draft draft) {
        Node known = catalog.findNode(nodeId);
        List<Node> replaced = known != null
                ? List.of()
                : catalog.members()
                        .filter(node -> node.member().address().equals(address))
                        .toList();
        if (broker != null) {
            broker.checkName(catalog, replaced);
        }
        List<Node> otherVoters = catalog.voters()
                .filter(node -> !node.id().equals(nodeId) && !replaced.contains(node))
                .toList();
        Membership membership = new Membership(address, roles, draft.version(), incarnation(known, replaced, draft));
        if (incarnation == Incarnation.ONLY) {
            otherVoters.forEach(node -> draft.put(node.withIncarnation(draft.version(), Membership.NO_VOTE)));
        } else if (membership.votes() && otherVoters.size() >= Membership.MAX_VOTERS) {
            throw ChangeVote.tooManyVoters();
        }
        replaced.forEach(draft::delete);
        updateReplicas(catalog, draft, known, replaced);
        Node node = (known != null ? known : Node.first(nodeId))
                .joined(draft.version(), broker == null ? null : broker.name(), heapBytes, membership);
        draft.put(node);
        return draft.showing(known, node).finish(Action.JOIN_CLUSTER, address.toString(), summary(node, replaced));
    }

    private void updateReplicas(Catalog catalog, Draft draft, @Nullable Node known, List<Node> replaced) {
        String own = broker == null ? null : broker.name();
        replaced.stream()
                .filter(node -> !Objects.equals(node.broker(), own))
                .forEach(node -> RemoveNode.dropReplica(catalog, draft, node));
        if (broker != null) {
            ReplicaSet replicas = catalog.replicasOf(broker.name());
            for (Node node : replaced) {
                replicas = replicas.without(draft.version(), node.id());
            }
            broker.addTo(
                    catalog, draft, replicas.joined(draft.version(), nodeId, broker.brokerId(), broker.logEpoch()));
        } else if (known != null) {
            RemoveNode.dropReplica(catalog, draft, known); // it runs, but will copy and serve nothing
        }
    }

    private long incarnation(@Nullable Node known, List<Node> replaced, Draft draft) {
        Membership was = known == null ? null : known.membership();
        if (incarnation != Incarnation.KEEP || replaced.stream().anyMatch(Node::votes)) {
            return draft.version();
        }
        if (was == null || !was.votes()) {
            return Membership.NO_VOTE;
        }
        // At another address it may be a copy of the voter, which must not vote in the same name.
        return was.address().equals(address) ? was.incarnation() : draft.version();
    }

    private String summary(Node node, List<Node> replaced) {
        return "The node at %s %s the cluster%s, %s.%s"
                .formatted(
                        address,
                        incarnation == Incarnation.ONLY ? "founded" : "joined",
                        broker == null ? "" : " as " + broker.name(),
                        node.votes() ? "with a vote" : "without a vote",
                        replaced.isEmpty()
                                ? ""
                                : " It has another data directory than the last node there, and none of its messages.");
    }
}
