package io.sluice.catalog.command;

import io.sluice.catalog.AuditEntry.Action;
import io.sluice.catalog.Broker;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.Node;
import io.sluice.catalog.RequestContext;
import io.sluice.catalog.Topic;

/**
 * Forgets a node that is gone for good, and its vote. Its broker goes with it if it has no other node and no topic.
 * Otherwise the broker stays, and a new node may take its place.
 */
public record RemoveNode(String nodeId, RequestContext context) implements Command {
    @Override
    public Transition decide(Catalog catalog, Draft draft) {
        Node node = Existing.member(catalog, nodeId);
        if (node.votes() && catalog.voters().count() == 1) {
            throw ChangeVote.onlyVoter(node);
        }
        draft.delete(node);
        String address = node.member().address().toString();
        String summary = "Removed the node at " + address + "."
                + (node.broker() == null ? "" : removeBroker(catalog, draft, node, node.broker()));
        return draft.showing(node, null).finish(Action.REMOVE_NODE, address, summary);
    }

    static void dropReplica(Catalog catalog, Draft draft, Node node) {
        Broker broker = node.broker() == null ? null : catalog.findBroker(node.broker());
        if (broker != null && broker.replicas().find(node.id()) != null) {
            draft.put(broker.with(broker.replicas().without(draft.version(), node.id())));
        }
    }

    private static String removeBroker(Catalog catalog, Draft draft, Node node, String broker) {
        if (catalog.members()
                .anyMatch(other -> broker.equals(other.broker()) && !other.id().equals(node.id()))) {
            dropReplica(catalog, draft, node);
            return " The broker " + broker + " stays on its other nodes.";
        }
        long ofUsers = catalog.topics().stream()
                .filter(topic -> topic.placement().containsKey(broker) && topic.origin() != Topic.Origin.SYSTEM)
                .count();
        if (ofUsers > 0) {
            dropReplica(catalog, draft, node);
            return " The broker %s stays, because %s topics are placed on it.".formatted(broker, ofUsers);
        }
        RemoveBroker.removeFrom(catalog, draft, broker);
        return " The broker " + broker + " is gone with it.";
    }
}
