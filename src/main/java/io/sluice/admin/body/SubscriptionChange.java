package io.sluice.admin.body;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.sluice.catalog.common.Patch;
import io.sluice.model.Descriptor;
import io.sluice.model.StartAt;
import io.sluice.model.SubscriptionSettings;
import org.jspecify.annotations.Nullable;

/**
 * Creates or changes a subscription.
 *
 *
 * @param start of a new one: {@code earliest}, {@code latest} or a time
 * @param version the change is made only if the subscription is still at it
 */
public record SubscriptionChange(
        @JsonUnwrapped Patch<SubscriptionSettings> values,
        @Nullable String start,
        @Nullable Long version,
        @Nullable String reason) {
    /** Resuming clears the setting. */
    public static SubscriptionChange pausing(boolean paused, @Nullable String reason) {
        Patch<SubscriptionSettings> none = Patch.of(SubscriptionSettings.class);
        Descriptor<Boolean> setting = SubscriptionSettings.PAUSED;
        return new SubscriptionChange(paused ? none.set(setting, true) : none.clear(setting), null, null, reason);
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
