package io.sluice.admin.body;

import io.sluice.catalog.RequestContext;
import io.sluice.catalog.command.ChangeLimits;
import io.sluice.catalog.policy.CreationLimits;
import org.jspecify.annotations.Nullable;

/** Changes the {@link CreationLimits}. What is left out stays as it is. */
public record LimitsChange(
        @Nullable Integer maxTopics,
        @Nullable Integer maxPerMinute,
        @Nullable String reason) {
    public ChangeLimits toCommand(@Nullable Long expectedVersion, RequestContext requestContext) {
        return new ChangeLimits(maxTopics, maxPerMinute, expectedVersion, requestContext);
    }
}
