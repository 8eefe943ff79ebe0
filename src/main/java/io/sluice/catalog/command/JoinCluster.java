package io.sluice.catalog.command;

import io.sluice.catalog.AuditEntry.Action;
import io.sluice.catalog.Broker;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.Membership;
import io.sluice.catalog.Node;
import io.sluice.catalog.ReplicaSet;
import io.sluice.catalog.ReplicaSet.Replica;
import io.sluice.catalog.ReplicationFactor;
import io.sluice.catalog.RequestContext;
import io.sluice.config.Role;
import io.sluice.model.Address;
import io.sluice.model.ErrorCode;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Run at each start of a clustered node. It is always a change, so a node that has seen it has caught up.
 *
 * <p>A node that the catalog does not know takes the place, the vote and the replicas of one that had its address.
 * That is how a machine comes back after losing its disk.
 *
 * @param heapBytes the node's maximum heap
 * @param broker null if the node does not have that role
 * @param factor for a cluster that has had no member yet
 */
public record JoinCluster(
        String nodeId,
        Address address,
        List<Role> roles,
        @Nullable String zone,
        long heapBytes,
        Incarnation incarnation,
        @Nullable RegisterBroker broker,
        @Nullable ReplicationFactor factor,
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
        Node before = known != null ? known : replaced.stream().findAny().orElse(null);
        Membership.Departure departure = before == null || before.membership() == null
                ? null
                : before.member().departure();
        Membership membership = new Membership(
                address, roles, draft.version(), incarnation(known, replaced, draft), zone, null, departure);
        if (incarnation == Incarnation.ONLY) {
            otherVoters.forEach(node -> draft.put(node.withIncarnation(draft.version(), Membership.NO_VOTE)));
        } else if (membership.votes() && otherVoters.size() >= Membership.MAX_VOTERS) {
            throw ChangeVote.tooManyVoters();
        }
        replaced.forEach(draft::delete);
        if (factor != null && catalog.members().findAny().isEmpty()) {
            draft.putReplication(factor);
        }
        updateReplicas(catalog, draft, before, departure != null);
        Node node = (known != null ? known : Node.first(nodeId))
                .joined(draft.version(), broker == null ? null : broker.name(), heapBytes, membership);
        draft.put(node);
        return draft.showing(known, node).finish(Action.JOIN_CLUSTER, address.toString(), summary(node, replaced));
    }

    /** {@code before} is this node's record, or that of the node that it replaces. */
    private void updateReplicas(Catalog catalog, Draft draft, @Nullable Node before, boolean departs) {
        String formerId = before == null ? nodeId : before.id();
        for (Broker other : catalog.brokersOn(formerId)
                .filter(held -> broker == null || !held.name().equals(broker.name()))
                .toList()) {
            ReplicaSet set = other.replicas();
            Replica was = Objects.requireNonNull(set.find(formerId));
            // Without the role it copies and serves nothing. With another name, the ports of slot 0 are another
            // broker's.
            boolean keeps = broker != null && !was.isOwn();
            if (broker == null
                    && !was.isOwn()
                    && formerId.equals(nodeId)
                    && set.replicas().stream().noneMatch(each -> each.isMember() && !each.equals(was))) {
                throw ErrorCode.IN_USE.exception("This node has the only complete replica of " + other.name()
                        + ". Start it with the broker role, and drain it first.");
            }
            draft.put(other.with(
                    keeps
                            ? rejoin(set, was, was.brokerId(), was.slot(), 0, draft)
                            : set.without(draft.version(), formerId)));
        }
        if (broker != null) {
            ReplicaSet set = catalog.replicasOf(broker.name());
            Replica was = set.find(formerId);
            if (was == null && departs && !set.replicas().isEmpty()) {
                broker.addTo(catalog, draft, null);
            } else {
                ReplicaSet.Move move = set.replicas().stream().allMatch(Replica::isOwn) ? null : ReplicaSet.Move.ADDING;
                Replica own = was != null
                        ? was
                        : new Replica(nodeId, broker.brokerId(), 0, ReplicaSet.Standing.BEHIND, 0, move);
                broker.addTo(catalog, draft, rejoin(set, own, broker.brokerId(), 0, broker.logEpoch(), draft));
            }
        }
    }

    private ReplicaSet rejoin(ReplicaSet set, Replica was, int brokerId, int slot, int logEpoch, Draft draft) {
        ReplicaSet others = was.nodeId().equals(nodeId) ? set : set.without(draft.version(), was.nodeId());
        return others.joined(
                draft.version(),
                new Replica(nodeId, brokerId, 0, ReplicaSet.Standing.BEHIND, slot, was.move()),
                logEpoch);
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
