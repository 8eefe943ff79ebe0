package io.sluice.ops.view;

import io.sluice.catalog.AuditEntry;
import io.sluice.catalog.Cause;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One change to the catalog.
 *
 * @param address null if the node itself made the change
 */
public record AuditView(
        long index,
        Instant at,
        String actor,
        @Nullable String address,
        AuditEntry.Action action,
        String subject,
        String summary,
        @Nullable String reason) {
    public static AuditView of(AuditEntry entry) {
        Cause cause = entry.cause();
        return new AuditView(
                entry.index(),
                Instant.ofEpochMilli(cause.timeMs()),
                cause.actor(),
                cause.address().isEmpty() ? null : cause.address(),
                entry.action(),
                entry.subject(),
                entry.summary(),
                cause.reason().isEmpty() ? null : cause.reason());
    }
}
