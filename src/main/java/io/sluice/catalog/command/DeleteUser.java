package io.sluice.catalog.command;

import io.sluice.catalog.AuditEntry;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.Cause;
import io.sluice.catalog.access.User;
import org.jspecify.annotations.Nullable;

/** Deletes a user, and with it its keys and tokens. */
public record DeleteUser(String name, @Nullable Long expectedVersion, Cause cause) implements Command {
    @Override
    public Transition decide(Catalog catalog) {
        User user = PutUser.find(catalog, name, expectedVersion);
        PutUser.checkIsNotLastAdmin(catalog, user);
        Draft draft = new Draft(catalog, cause);
        draft.governance().users().delete(name);
        return draft.showing(user.withoutSecrets(), null)
                .finish(AuditEntry.Action.DELETE_USER, name, "Deleted the user '" + name + "'.");
    }
}
