package io.sluice.broker.group;

import io.sluice.catalog.Cause;
import io.sluice.catalog.Group;
import io.sluice.catalog.command.CreateGroup;
import io.sluice.catalog.journal.CatalogKeeper;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Finds groups in the catalog, and creates them on their first use, for one event loop. */
public final class Groups {
    private final CatalogKeeper catalog;
    private final Context context;

    public Groups(CatalogKeeper catalog, Context context) {
        this.catalog = catalog;
        this.context = context;
    }

    public @Nullable Group find(String name) {
        return catalog.current().findGroup(name);
    }

    /** The future is already complete if the group exists. */
    public Future<Group> findOrCreate(String name, Supplier<Cause> cause) {
        Group group = find(name);
        if (group != null) {
            return Future.succeededFuture(group);
        }
        return catalog.submit(new CreateGroup(name, cause.get()), context)
                .map(after -> Objects.requireNonNull(after.findGroup(name)));
    }
}
