package io.sluice.admin.body;

import io.sluice.catalog.command.SubscriptionEdit;
import io.sluice.model.StartAt;
import io.sluice.model.SubscriptionSettings;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Creates or changes a subscription. The first fields are those of {@link SubscriptionSettings}.
 *
 * @param clear the names of the settings that are left to the application again
 * @param start of a new one: {@code earliest}, {@code latest} or a time
 * @param version the change is made only if the subscription is still at it
 */
public record SubscriptionChange(
        @Nullable String tags,
        @Nullable Integer retries,
        @Nullable Long backoffMs,
        @Nullable Long maxBackoffMs,
        @Nullable Integer concurrency,
        @Nullable Integer pullBatch,
        @Nullable Integer consumeBatch,
        @Nullable Long timeoutMs,
        @Nullable Long delayMs,
        @Nullable Long lagAlarm,
        SubscriptionSettings.@Nullable Order order,
        @Nullable Boolean paused,
        @Nullable List<String> clear,
        @Nullable String start,
        @Nullable Long version,
        @Nullable String reason) {
    /** Resuming clears the setting. */
    public static SubscriptionChange pausing(boolean paused, @Nullable String reason) {
        Boolean value = paused ? true : null;
        List<String> clear = paused ? null : List.of("paused");
        return new SubscriptionChange(
                null, null, null, null, null, null, null, null, null, null, null, value, clear, null, null, reason);
    }

    public SubscriptionEdit toEdit() {
        SubscriptionSettings values = new SubscriptionSettings(
                tags,
                retries,
                backoffMs,
                maxBackoffMs,
                concurrency,
                pullBatch,
                consumeBatch,
                timeoutMs,
                delayMs,
                lagAlarm,
                order,
                paused);
        return new SubscriptionEdit(values, clear == null ? List.of() : clear);
    }

    public @Nullable StartAt toStart() {
        return start == null ? null : BadField.moment("start", start);
    }
}
