package io.sluice.admin.body;

import io.sluice.catalog.policy.Alerting;
import org.jspecify.annotations.Nullable;

/** Changes the {@link Alerting}. What is left out stays as it is, and an empty {@code webhookUrl} is none. */
public record AlertingChange(
        @Nullable String webhookUrl,
        @Nullable Integer hotQueueRate,
        @Nullable Integer skewRatio,
        @Nullable Long lag,
        @Nullable Integer diskPercent,
        @Nullable String reason) {}
