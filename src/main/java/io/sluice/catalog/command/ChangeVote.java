package io.sluice.catalog.command;

import io.sluice.catalog.AuditEntry.Action;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.Membership;
import io.sluice.catalog.Node;
import io.sluice.catalog.RequestContext;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import org.jspecify.annotations.Nullable;

/** Gives a node a vote on the catalog, or takes it away. The leader then changes the voters, one at a time. */
public record ChangeVote(
        String nodeId, boolean votes, @Nullable Long expectedVersion, RequestContext context) implements Command {
    public ChangeVote(String nodeId, boolean votes, RequestContext context) {
        this(nodeId, votes, null, context);
    }

    @Override
    public Transition decide(Catalog catalog, Draft draft) {
        Node node = Existing.member(catalog, nodeId);
        Records.checkVersion("node", node.name(), node.version(), expectedVersion);
        if (node.votes() == votes) {
            return new Transition.Unchanged();
        }
        long voters = catalog.voters().count() + (votes ? 1 : -1);
        if (voters > Membership.MAX_VOTERS) {
            throw tooManyVoters();
        }
        if (voters == 0) {
            throw onlyVoter(node);
        }
        Node changed = node.withIncarnation(draft.version(), votes ? draft.version() : Membership.NO_VOTE);
        draft.put(changed);
        String address = node.member().address().toString();
        String summary = "The node at %s %s. There are %s voters."
                .formatted(address, votes ? "has a vote" : "no longer has a vote", voters);
        return draft.showing(node, changed).finish(Action.CHANGE_VOTE, address, summary);
    }

    static SluiceException tooManyVoters() {
        return ErrorCode.LIMIT_REACHED.exception(
                "The cluster has its limit of %s voters. Remove another node's vote first."
                        .formatted(Membership.MAX_VOTERS));
    }

    static SluiceException onlyVoter(Node node) {
        return ErrorCode.INVALID_REQUEST.exception("The node at %s is the only voter. Give another node a vote first."
                .formatted(node.member().address()));
    }
}
