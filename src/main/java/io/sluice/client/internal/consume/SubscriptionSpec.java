package io.sluice.client.internal.consume;

import io.sluice.client.internal.trace.Tracing;
import io.sluice.model.Filter;

/**
 * A subscriber's group, topic, filter and settings.
 *
 * @param shownTopic without the namespace
 * @param closeTimeoutMs how long deliveries in progress may take to be answered when the subscriber leaves
 */
public record SubscriptionSpec(
        String group,
        String topic,
        String shownTopic,
        Tracing tracing,
        Filter filter,
        ConsumerSettings settings,
        long closeTimeoutMs) {
    /** The least that a rebalance waits, and what a cancelled stream's deliveries get. */
    static final long SHORT_GRACE_MS = 5_000;

    /** How long deliveries in progress may take to be answered when their queue is revoked. */
    long rebalanceWaitMs() {
        return Math.max(SHORT_GRACE_MS, closeTimeoutMs);
    }

    @Override
    public String toString() {
        return "Group " + group + " on topic " + topic;
    }
}
