package io.sluice.catalog.command;

import io.sluice.catalog.AuditEntry.Action;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.Cause;
import io.sluice.catalog.Node;
import io.sluice.catalog.Topic;
import io.sluice.catalog.command.Transition.Refused;

/**
 * Forgets a node that is gone for good, and its vote. Its broker goes with it if no topic is placed there. Otherwise
 * the broker stays, offline, and a new node may take its name.
 */
public record RemoveNode(String nodeId, Cause cause) implements Command {
    @Override
    public Transition applyTo(Catalog catalog) {
        Node node = catalog.findNode(nodeId);
        if (node == null || node.membership() == null) {
            return Refused.noSuchNode(nodeId);
        }
        if (node.votes() && catalog.voters().count() == 1) {
            return ChangeVote.onlyVoter(node);
        }
        Draft draft = new Draft(catalog, cause);
        draft.delete(node);
        String address = node.member().address().toString();
        String summary = "Removed the node at " + address + "."
                + (node.broker() == null ? "" : removeBroker(catalog, draft, node.broker()));
        return draft.showing(node, null).finish(Action.REMOVE_NODE, address, summary);
    }

    private static String removeBroker(Catalog catalog, Draft draft, String broker) {
        long ofUsers = catalog.topics().stream()
                .filter(topic -> topic.placement().containsKey(broker) && topic.origin() != Topic.Origin.SYSTEM)
                .count();
        if (ofUsers > 0) {
            return " The broker %s stays, because %s topics are placed on it.".formatted(broker, ofUsers);
        }
        RemoveBroker.removeFrom(catalog, draft, broker);
        return " The broker " + broker + " is gone with it.";
    }
}
