package io.sluice.admin.body;

import io.sluice.catalog.policy.CreationLimits;
import org.jspecify.annotations.Nullable;

/** Changes the {@link CreationLimits}. What is left out stays as it is. */
public record LimitsChange(
        @Nullable Integer maxTopics,
        @Nullable Integer maxPerMinute,
        @Nullable String reason) {}
