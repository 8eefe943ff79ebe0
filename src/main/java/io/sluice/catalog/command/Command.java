package io.sluice.catalog.command;

import io.sluice.catalog.Catalog;
import io.sluice.catalog.RequestContext;
import io.sluice.model.SluiceException;

/**
 * Decides, from the catalog and its own fields alone, what is to change. Each has an id in {@link CommandIds}.
 */
public interface Command {

    /** Use {@link #applyTo}. This may return its refusal, or let a look-up or a check throw it. */
    Transition decide(Catalog catalog);

    default Transition applyTo(Catalog catalog) {
        try {
            return decide(catalog);
        } catch (SluiceException refusal) {
            return Transition.Refused.of(refusal);
        }
    }

    RequestContext context();
}
