package io.sluice.catalog.journal;

import io.sluice.catalog.Catalog;
import io.sluice.catalog.Change;
import java.io.IOException;
import java.util.function.Function;

/** Where changes become durable. */
public interface Journal {
    /** The catalog with every committed change. It never blocks, and any thread may call it. */
    Catalog catalog();

    /** As {@link CatalogStore#follow}. */
    <F extends CatalogStore.Follower> F follow(Function<Catalog, F> begin);

    void unfollow(CatalogStore.Follower follower);

    /**
     * Blocks until the change is durable, applied and followed.
     *
     * @throws IOException if the change may or may not take effect
     */
    void commit(Change change) throws IOException;
}
