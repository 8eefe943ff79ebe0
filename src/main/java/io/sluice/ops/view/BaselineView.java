package io.sluice.ops.view;

import io.sluice.catalog.common.Versioned;

/**
 * The baseline. With no names there is none.
 *
 * @param wild topics that exist and are not in it
 * @param missing names in it that no topic has
 */
public record BaselineView(long version, int names, long wild, long missing) implements Versioned {
    public record Entry(String name, boolean exists) {}
}
