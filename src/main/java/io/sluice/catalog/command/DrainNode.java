package io.sluice.catalog.command;

import io.sluice.catalog.AuditEntry;
import io.sluice.catalog.Broker;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.Membership;
import io.sluice.catalog.Node;
import io.sluice.catalog.RequestContext;
import io.sluice.model.ErrorCode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Has the catalog move a node's replicas to other nodes, or ends that.
 *
 * @param departure null lets the node hold replicas again
 * @param expectedVersion null accepts any
 */
public record DrainNode(
        String nodeId,
        Membership.@Nullable Departure departure,
        @Nullable Long expectedVersion,
        RequestContext context) implements Command {
    @Override
    public Transition decide(Catalog catalog, Draft draft) {
        Node node = Existing.member(catalog, nodeId);
        Records.checkVersion("node", node.name(), node.version(), expectedVersion);
        if (node.member().departure() == departure) {
            return new Transition.Unchanged();
        }
        if (departure == Membership.Departure.REMOVING
                && node.votes()
                && catalog.voters().count() == 1) {
            throw ChangeVote.onlyVoter(node);
        }

        String address = node.member().address().toString();
        List<Broker> held = catalog.brokersOn(nodeId).toList();
        if (departure != null) {
            ReplicaPlacer placer = new ReplicaPlacer(catalog, anyNode -> true, draft.version());
            held.stream()
                    .filter(broker -> !placer.canVacate(broker.name(), nodeId))
                    .findFirst()
                    .ifPresent(stuck -> {
                        throw ErrorCode.IN_USE.exception("""
                        No other node can take the replica of %s from %s. \
                        Add a node, or lower replicationFactor.\
                        """.formatted(stuck.name(), address));
                    });
        }

        Node changed = node.with(draft.version(), node.member().withDeparture(departure));
        draft.put(changed);
        String summary = departure == null
                ? "The node at " + address + " takes replicas again."
                : "Began to move %s from the node at %s.%s"
                        .formatted(
                                Formatting.count(held.size(), "replica"),
                                address,
                                departure == Membership.Departure.REMOVING
                                        ? " It is removed once it has none, and is stopped."
                                        : "");
        return draft.showing(node, changed).finish(AuditEntry.Action.DRAIN_NODE, address, summary);
    }
}
