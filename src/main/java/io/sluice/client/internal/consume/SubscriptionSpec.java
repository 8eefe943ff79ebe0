package io.sluice.client.internal.consume;

import io.sluice.client.internal.trace.Tracing;
import io.sluice.model.Filter;

/**
 * A subscriber's group, topic, filter and settings.
 *
 * @param shownTopic without the namespace
 */
public record SubscriptionSpec(
        String group, String topic, String shownTopic, Tracing tracing, Filter filter, ConsumerSettings settings) {
    @Override
    public String toString() {
        return "Group " + group + " on topic " + topic;
    }
}
