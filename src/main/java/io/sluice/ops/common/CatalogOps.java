package io.sluice.ops.common;

import io.sluice.catalog.Catalog;
import io.sluice.catalog.command.Command;
import io.sluice.catalog.journal.CatalogStore;
import io.sluice.ops.view.Preview;
import io.vertx.core.Context;

/** Operations that change the catalog, from one event loop. */
public interface CatalogOps {
    CatalogStore catalog();

    Context context();

    /** A command is a pure function, so its dry run is the same code on this node's copy of the catalog. */
    default Action<Catalog> act(Command command) {
        return new Action<>(
                () -> context()
                        .executeBlocking(
                                () -> Preview.of(command.applyTo(catalog().current())), false),
                () -> catalog().submit(command, context()));
    }
}
