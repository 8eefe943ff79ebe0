package io.sluice.catalog.common;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.sluice.model.Descriptor;
import io.sluice.model.Domain;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The settings that a topic has on all of its brokers alike, and that a template gives it. */
public record TopicSettings(
        @Nullable Long retentionMs, @JsonUnwrapped Profile profile) {

    public static final Descriptor<Long> RETENTION = Descriptor.of(
                    "retentionMs",
                    Domain.retention(1000, Duration.ofDays(36_500).toMillis()))
            .unsetBy(0L)
            .whenUnset("The broker's")
            .describe("Retention", "How long to keep messages, such as 12h, 90d or unlimited.");

    public static final Patch<TopicSettings> UNCHANGED = Patch.of(TopicSettings.class);
}
