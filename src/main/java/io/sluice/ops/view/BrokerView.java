package io.sluice.ops.view;

import org.jspecify.annotations.Nullable;

/**
 * A broker.
 *
 * @param address null while it is offline
 * @param storage null if {@code error} says why the broker did not tell
 */
public record BrokerView(
        String name,
        String cluster,
        @Nullable String address,
        long retentionMs,
        @Nullable Storage storage,
        @Nullable String error) {
    public record Storage(long logBytes, long freeBytes, long reserveBytes) {}
}
