package io.sluice.ops.view;

import io.sluice.catalog.RequestContext;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Who did something, when and why.
 *
 * @param address null if a node did it by itself
 */
public record Deed(
        String actor,
        @Nullable String address,
        Instant at,
        @Nullable String reason) {
    public static Deed of(RequestContext cause) {
        return new Deed(
                cause.actor(),
                cause.address().isEmpty() ? null : cause.address(),
                Instant.ofEpochMilli(cause.timeMs()),
                cause.reason().isEmpty() ? null : cause.reason());
    }
}
