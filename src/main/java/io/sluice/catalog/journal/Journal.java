package io.sluice.catalog.journal;

import io.sluice.catalog.Change;
import java.io.IOException;

/** Where changes become durable. */
public interface Journal {

    /**
     * Blocks until the change is durable, applied and followed.
     *
     * @throws IOException if the change may or may not take effect
     */
    void commit(Change change) throws IOException;
}
