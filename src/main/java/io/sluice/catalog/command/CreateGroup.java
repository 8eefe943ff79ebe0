package io.sluice.catalog.command;

import io.sluice.catalog.AuditEntry.Action;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.Cause;
import io.sluice.model.Names;
import io.sluice.model.SluiceException;

/** Creates a consumer group on its first use, unless it exists. */
public record CreateGroup(String name, Cause cause) implements Command {
    @Override
    public Transition applyTo(Catalog catalog) {
        if (catalog.findGroup(name) != null) {
            return new Transition.Unchanged();
        }
        try {
            Names.checkGroup(name);
        } catch (SluiceException e) {
            return Transition.Refused.of(e);
        }
        Draft draft = new Draft(catalog, cause);
        return draft.showing(null, draft.addGroup(name))
                .finish(Action.CREATE_GROUP, name, "Created the group '" + name + "' on its first use.");
    }
}
