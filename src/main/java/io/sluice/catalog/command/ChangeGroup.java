package io.sluice.catalog.command;

import io.sluice.catalog.AuditEntry;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.Group;
import io.sluice.catalog.GroupSettings;
import io.sluice.catalog.RequestContext;
import io.sluice.catalog.common.Patch;
import org.jspecify.annotations.Nullable;

/**
 * Changes a group's settings.
 *
 * @param expectedVersion null accepts any
 */
public record ChangeGroup(
        String name, Patch<GroupSettings> edit, @Nullable Long expectedVersion, RequestContext context)
        implements Command {
    @Override
    public Transition decide(Catalog catalog, Draft draft) {
        Group group = Existing.group(catalog, name);
        Records.checkVersion("group", name, group.version(), expectedVersion);
        GroupSettings settings = group.settings().patched(edit, context);
        if (settings.equals(group.settings())) {
            return new Transition.Unchanged();
        }
        Group changed = group.with(draft.version(), settings);
        draft.put(changed);
        String summary =
                "Changed the group '%s': %s.".formatted(name, Formatting.difference(group.settings(), settings));
        return draft.showing(group, changed).finish(AuditEntry.Action.CHANGE_GROUP, name, summary);
    }
}
