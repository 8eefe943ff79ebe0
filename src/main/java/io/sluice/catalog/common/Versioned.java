package io.sluice.catalog.common;

/** A record, or a view of one, that an update may name by its version. */
public interface Versioned {
    /** As an expected version: there must be no such record yet. */
    long ABSENT = -1;

    long version();
}
