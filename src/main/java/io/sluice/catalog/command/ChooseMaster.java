package io.sluice.catalog.command;

import io.sluice.catalog.AuditEntry;
import io.sluice.catalog.Broker;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.Node;
import io.sluice.catalog.ReplicaSet;
import io.sluice.catalog.RequestContext;
import io.sluice.catalog.Succession;
import io.sluice.model.ErrorCode;

/** Records the replica that an operator wants as a broker's master. The master then hands over to it. */
public record ChooseMaster(String broker, String nodeId, RequestContext context) implements Command {
    @Override
    public Transition decide(Catalog catalog, Draft draft) {
        Broker was = Existing.broker(catalog, broker);
        Node node = Existing.member(catalog, nodeId);
        if (nodeId.equals(was.replicas().master())) {
            throw ErrorCode.IN_USE.exception("That replica is the master already.");
        }
        if (!new Succession(catalog, was.replicas()).candidates().contains(nodeId)) {
            throw ErrorCode.IN_USE.exception(
                    was.replicas().standingOf(nodeId) == ReplicaSet.Standing.IN_SYNC
                            ? "That replica is being removed, or its node is stopping or has a full disk."
                            : "That replica is not in sync.");
        }

        Broker next = was.with(was.replicas().choosing(draft.version(), nodeId));
        draft.put(next);
        String summary = "Asked the master of %s to hand over to the node at %s."
                .formatted(broker, node.member().address());
        return draft.showing(was, next).finish(AuditEntry.Action.CHOOSE_MASTER, broker, summary);
    }
}
