package io.sluice.admin.body;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.sluice.catalog.command.SubscriptionEdit;
import io.sluice.model.StartAt;
import io.sluice.model.SubscriptionSettings;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Creates or changes a subscription.
 *
 * @param clear the names of the settings that are left to the application again
 * @param start of a new one: {@code earliest}, {@code latest} or a time
 * @param version the change is made only if the subscription is still at it
 */
public record SubscriptionChange(
        @JsonUnwrapped SubscriptionSettings values,
        @Nullable List<String> clear,
        @Nullable String start,
        @Nullable Long version,
        @Nullable String reason) {
    /** Resuming clears the setting. */
    public static SubscriptionChange pausing(boolean paused, @Nullable String reason) {
        return paused
                ? new SubscriptionChange(SubscriptionSettings.PAUSED, null, null, null, reason)
                : new SubscriptionChange(SubscriptionSettings.NONE, List.of("paused"), null, null, reason);
    }

    public SubscriptionEdit toEdit() {

        return new SubscriptionEdit(values, clear == null ? List.of() : clear);
    }

    /** Null lets the group's clients choose. */
    public @Nullable Long startMs() {
        if (start == null) {
            return null;
        }
        StartAt moment = BadField.moment("start", start);
        return moment.equals(StartAt.LATEST) ? System.currentTimeMillis() + 1 : moment.timeMs();
    }
}
