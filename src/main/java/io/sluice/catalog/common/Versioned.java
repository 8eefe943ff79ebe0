package io.sluice.catalog.common;

/** A record, or a view of one, that an update may name by its version. */
public interface Versioned {
    long version();
}
