package io.sluice.catalog.command;

import io.sluice.catalog.AuditEntry;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.Group;
import io.sluice.catalog.RequestContext;
import org.jspecify.annotations.Nullable;

/**
 * Deletes a group, with its subscriptions, offsets, retries and dead letters.
 *
 * @param expectedVersion null accepts any
 */
public record DeleteGroup(String name, @Nullable Long expectedVersion, RequestContext context) implements Command {
    @Override
    public Transition decide(Catalog catalog, Draft draft) {
        Group group = Existing.group(catalog, name);
        Records.checkVersion("group", name, group.version(), expectedVersion);
        draft.delete(group);
        return draft.showing(group, null)
                .finish(AuditEntry.Action.DELETE_GROUP, name, "Deleted the group '" + name + "'.");
    }
}
