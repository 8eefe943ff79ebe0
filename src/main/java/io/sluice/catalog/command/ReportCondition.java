package io.sluice.catalog.command;

import io.sluice.catalog.AuditEntry;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.Membership;
import io.sluice.catalog.Node;
import io.sluice.catalog.RequestContext;
import org.jspecify.annotations.Nullable;

/**
 * A node's report that it should not be a master, or may be one again.
 *
 * @param run of the node. A report that arrives after the node has started again changes nothing.
 */
public record ReportCondition(String nodeId, long run, Membership.@Nullable Condition condition, RequestContext context)
        implements Command {
    @Override
    public Transition decide(Catalog catalog, Draft draft) {
        Node node = Existing.member(catalog, nodeId);
        Membership was = node.member();
        if (was.run() != run || was.condition() == condition || was.condition() == Membership.Condition.STOPPING) {
            return new Transition.Unchanged();
        }

        Node changed = node.with(draft.version(), was.withCondition(condition));
        draft.put(changed);
        String state = condition == null
                ? "has room on its disk again"
                : switch (condition) {
                    case DISK_FULL -> "has a full disk";
                    case STOPPING -> "is stopping";
                };
        String address = was.address().toString();
        return draft.showing(node, changed)
                .finish(AuditEntry.Action.REPORT_CONDITION, address, "The node at " + address + " " + state + ".");
    }
}
