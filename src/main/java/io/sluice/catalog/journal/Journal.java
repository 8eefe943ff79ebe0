package io.sluice.catalog.journal;

import io.sluice.catalog.Catalog;
import io.sluice.catalog.Change;
import java.io.IOException;

/** Where changes become durable. */
public interface Journal {
    /** The catalog with every committed change. It never blocks, and any thread may call it. */
    Catalog catalog();

    /** Blocks until the change is durable and applied. If it throws, the change may or may not take effect. */
    void commit(Change change) throws IOException;
}
