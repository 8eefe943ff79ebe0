package io.sluice.catalog.command;

import io.sluice.catalog.Catalog;
import io.sluice.catalog.RequestContext;
import io.sluice.model.SluiceException;

/**
 * Decides, from the catalog and its own fields alone, what is to change. Each has an id in {@link CommandIds}.
 */
public interface Command {

    /** Use {@link #applyTo}. This puts its change together in the empty draft, or throws its refusal. */
    Transition decide(Catalog catalog, Draft draft);

    default Transition applyTo(Catalog catalog) {
        try {
            return decide(catalog, new Draft(catalog, context()));
        } catch (SluiceException refusal) {
            return Transition.Refused.of(refusal);
        }
    }

    RequestContext context();
}
