package io.sluice.ops.view;

import io.sluice.catalog.Catalog;
import io.sluice.catalog.Subscription;
import io.sluice.catalog.common.Versioned;
import io.sluice.model.StartAt;
import io.sluice.model.SubscriptionSettings;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How a group reads a topic.
 *
 * @param start {@code earliest} or a time; null if its clients choose
 * @param pausedQueues by broker
 */
public record SubscriptionView(
        String topic,
        long version,
        Instant createdAt,
        @Nullable String start,
        SubscriptionSettings settings,
        Map<String, Set<Integer>> pausedQueues)
        implements Versioned {
    public static SubscriptionView of(Catalog catalog, Subscription subscription) {
        Long startMs = subscription.startMs();
        return new SubscriptionView(
                Objects.requireNonNull(catalog.findTopic(subscription.topicId()))
                        .name(),
                subscription.version(),
                Instant.ofEpochMilli(subscription.createdAtMs()),
                startMs == null ? null : describe(startMs),
                subscription.settings(),
                subscription.pausedQueues());
    }

    private static String describe(long startMs) {
        return startMs == StartAt.EARLIEST.timeMs()
                ? "earliest"
                : Instant.ofEpochMilli(startMs).toString();
    }
}
