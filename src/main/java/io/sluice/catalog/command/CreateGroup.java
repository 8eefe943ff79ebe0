package io.sluice.catalog.command;

import io.sluice.catalog.AuditEntry;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.GroupSettings;
import io.sluice.catalog.RequestContext;
import io.sluice.catalog.common.Patch;
import io.sluice.model.ErrorCode;
import io.sluice.model.Names;

/**
 * Creates a consumer group.
 *
 * @param firstUse a client asks, and is content if the group exists
 */
public record CreateGroup(String name, Patch<GroupSettings> values, boolean firstUse, RequestContext context)
        implements Command {
    /** On the first use by a member of a cluster. */
    public CreateGroup(String name, RequestContext context) {
        this(name, Patch.of(GroupSettings.class), true, context);
    }

    @Override
    public Transition decide(Catalog catalog, Draft draft) {
        if (catalog.findGroup(name) != null) {
            return firstUse
                    ? new Transition.Unchanged()
                    : new Transition.Refused(ErrorCode.GROUP_EXISTS, "The group '" + name + "' already exists.");
        }
        Names.checkGroup(name);
        if (firstUse) {
            FirstUse.checkGroup(catalog, name);
        }
        String summary = "Created the group '%s'%s.".formatted(name, firstUse ? " on its first use" : "");
        return draft.showing(null, draft.addGroup(name, GroupSettings.DEFAULT.patched(values, context)))
                .finish(AuditEntry.Action.CREATE_GROUP, name, summary);
    }
}
