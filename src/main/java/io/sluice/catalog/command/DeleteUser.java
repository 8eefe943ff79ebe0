package io.sluice.catalog.command;

import io.sluice.catalog.AuditEntry;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.RequestContext;
import io.sluice.catalog.access.User;
import org.jspecify.annotations.Nullable;

/**
 * Deletes a user, with its keys and tokens, and takes its name off all that it owns or sponsors, so that a later user
 * of that name inherits nothing.
 *
 * <p>If that is too much for one change, it takes the name off as much as fits and leaves the user, and the caller
 * gives the command again. So the name is never free while something still answers to it.
 */
public record DeleteUser(String name, @Nullable Long expectedVersion, RequestContext context) implements Command {
    @Override
    public Transition decide(Catalog catalog, Draft draft) {
        User user = PutUser.find(catalog, name, expectedVersion);
        PutUser.checkIsNotLastAdmin(catalog, user);
        int records = new Disowning(name, draft).takeOff(catalog);
        String disowned = records == 0 ? "" : " Took its name off " + Formatting.count(records, "record") + ".";
        if (!draft.hasRoom()) {
            return draft.finish(AuditEntry.Action.CHANGE_USER, name, "Deleting the user '" + name + "'." + disowned);
        }
        draft.governance().users.delete(name);
        return draft.showing(user.withoutSecrets(), null)
                .finish(AuditEntry.Action.DELETE_USER, name, "Deleted the user '" + name + "'." + disowned);
    }
}
