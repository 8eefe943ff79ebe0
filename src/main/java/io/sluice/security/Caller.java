package io.sluice.security;

import io.sluice.catalog.Catalog;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * An authenticated user, or holder of a send token.
 *
 * @param name a user's, or {@code topic:NAME} for the holder of that topic's send token
 * @param isStillValid whether the key, token or login that they used is still valid in a later catalog
 */
public record Caller(String name, Predicate<Catalog> isStillValid) {
    public static final String HOLDER_OF = "topic:";

    /** The topic whose token it holds; null if it is a user. */
    public @Nullable String topic() {
        return name.startsWith(HOLDER_OF) ? name.substring(HOLDER_OF.length()) : null;
    }
}
