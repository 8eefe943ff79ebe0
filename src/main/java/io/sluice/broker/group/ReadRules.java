package io.sluice.broker.group;

import io.sluice.model.Filter;
import io.sluice.model.SubscriptionSettings;
import io.sluice.wire.Consumption;
import java.util.Objects;
import java.util.Set;

/** What a subscription's settings mean for reading its queues, which go by the numbers that members know them by. */
public interface ReadRules {
    /** For a client that reads for no group. */
    ReadRules NONE = new ReadRules() {
        @Override
        public SubscriptionSettings settings() {
            return SubscriptionSettings.NONE;
        }

        @Override
        public Set<Integer> pausedQueues() {
            return Set.of();
        }
    };

    SubscriptionSettings settings();

    Set<Integer> pausedQueues();

    default boolean isPaused(int queue) {
        return Boolean.TRUE.equals(settings().paused()) || pausedQueues().contains(queue);
    }

    /** The operator's replaces the application's. A retry has passed the filter once, and is not filtered again. */
    default Filter filter(int queue, Filter asked) {
        if (queue == Consumption.RETRY_QUEUE) {
            return Filter.ALL;
        }
        String tags = settings().tags();
        return tags == null ? asked : Filter.parse(tags);
    }

    /** How old a message must be before it is delivered. A retry has waited already. */
    default long delayMs(int queue) {
        return queue == Consumption.RETRY_QUEUE
                ? 0
                : Objects.requireNonNullElse(settings().delayMs(), 0L);
    }

    /** The most messages to read from a queue at a time. */
    default int pullBatch() {
        return Objects.requireNonNullElse(settings().pullBatch(), Integer.MAX_VALUE);
    }
}
