package io.sluice.client.internal.consume;

import io.sluice.model.StartAt;
import io.sluice.model.SubscriptionSettings;
import org.jspecify.annotations.Nullable;

/**
 * The values of {@code ConsumerOptions}, which checks and explains them.
 *
 * @param clientDefaults used where operators have set nothing
 * @param broadcastName null unless it asks for a broadcast group
 * @param leaseMs 0 unless it asks for a shared group
 */
public record ConsumerSettings(
        StartAt startAt,
        int creditBytes,
        long commitIntervalMs,
        int maxUnacknowledged,
        SubscriptionSettings clientDefaults,
        @Nullable String broadcastName,
        long leaseMs) {}
