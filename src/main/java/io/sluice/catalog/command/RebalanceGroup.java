package io.sluice.catalog.command;

import io.sluice.catalog.AuditEntry;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.Group;
import io.sluice.catalog.RequestContext;

/** Makes every broker revoke a group's queues and assign them again. */
public record RebalanceGroup(String name, RequestContext context) implements Command {
    @Override
    public Transition decide(Catalog catalog, Draft draft) {
        Group group = Existing.group(catalog, name);
        Group.Orders was = group.orders();
        draft.put(group.with(
                draft.version(), new Group.Orders(draft.version(), was.evictedUntilMs(), was.unsubscribed())));
        return draft.finish(AuditEntry.Action.REBALANCE_GROUP, name, "Forced a rebalance of the group '" + name + "'.");
    }
}
