package io.sluice.catalog.command;

import io.sluice.catalog.AuditEntry.Action;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.Cause;
import io.sluice.catalog.Node;
import io.sluice.catalog.Topic;
import io.sluice.catalog.command.Transition.Refused;
import io.sluice.model.Queues;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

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
        List<Topic> placed = catalog.topics().stream()
                .filter(topic -> topic.placement().containsKey(broker))
                .toList();
        long ofUsers = placed.stream()
                .filter(topic -> topic.origin() != Topic.Origin.SYSTEM)
                .count();
        if (ofUsers > 0) {
            return " The broker %s stays, because %s topics are placed on it.".formatted(broker, ofUsers);
        }
        for (Topic topic : placed) {
            Map<String, Queues> placement = new HashMap<>(topic.placement());
            placement.remove(broker);
            if (placement.isEmpty()) {
                draft.delete(topic);
            } else {
                draft.put(topic.changed(draft.version(), placement, null));
            }
        }
        draft.deleteBroker(broker);
        return " The broker " + broker + " is gone with it.";
    }
}
