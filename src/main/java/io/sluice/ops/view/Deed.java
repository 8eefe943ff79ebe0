package io.sluice.ops.view;

import io.sluice.catalog.RequestContext;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The audit information of an action: its actor, time and reason.
 *
 * @param address null if a node did it by itself
 */
public record Deed(
        String actor,
        @Nullable String address,
        Instant at,
        @Nullable String reason) {
    public static Deed of(RequestContext requestContext) {
        return new Deed(
                requestContext.actor(),
                requestContext.address().isEmpty() ? null : requestContext.address(),
                Instant.ofEpochMilli(requestContext.timeMs()),
                requestContext.reason().isEmpty() ? null : requestContext.reason());
    }
}
