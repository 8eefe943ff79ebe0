package io.sluice.catalog.command;

import io.sluice.catalog.AuditEntry.Action;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.Node;
import io.sluice.catalog.RequestContext;
import org.jspecify.annotations.Nullable;

/**
 * Forgets a node that is gone for good, with its vote and its replicas. The catalog then gives those brokers other
 * replicas. The node's own broker goes with it if it has no topic and no other node of its own.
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
        String summary = "Removed the node at " + address + ".";
        String own = node.broker();
        String whyItStays = own == null ? null : whyItStays(catalog, own);
        catalog.brokersOn(nodeId)
                .filter(broker -> whyItStays != null || !broker.name().equals(own))
                .forEach(broker -> draft.put(broker.with(broker.replicas().without(draft.version(), nodeId))));
        if (own != null && whyItStays == null) {
            RemoveBroker.removeFrom(catalog, draft, own);
        }
        if (own != null) {
            summary += " The broker " + own + (whyItStays == null ? " is gone with it." : whyItStays);
        }
        return draft.showing(node, null).finish(Action.REMOVE_NODE, address, summary);
    }

    private @Nullable String whyItStays(Catalog catalog, String broker) {
        if (catalog.members()
                .anyMatch(other -> broker.equals(other.broker()) && !other.id().equals(nodeId))) {
            return " stays on its other nodes.";
        }
        long ofUsers = catalog.usersTopics()
                .filter(topic -> topic.placement().containsKey(broker))
                .count();
        return ofUsers == 0 ? null : " stays, because it holds " + Formatting.count(ofUsers, "topic") + ".";
    }
}
