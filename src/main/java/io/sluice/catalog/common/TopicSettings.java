package io.sluice.catalog.common;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.sluice.model.Descriptor;
import io.sluice.model.Domain;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The settings that a topic has on all of its brokers alike, and that a template gives it. */
public record TopicSettings(
        @Nullable Long retentionMs, @JsonUnwrapped Profile profile) {
    /** How long it may be depends on the topic's brokers, so the commands check that. */
    public static final Descriptor<Long> RETENTION = Descriptor.of(
                    "retentionMs", Domain.duration(1000, Duration.ofDays(36_500).toMillis()))
            .unsetBy(0L)
            .whenUnset("The broker's")
            .describe("Retention", "How long to keep messages, such as 12h or 3d.");

    public static final Patch<TopicSettings> UNCHANGED = Patch.of(TopicSettings.class);
}
