package io.sluice.client.internal.consume;

import io.sluice.model.StartAt;

/** The values of {@code ConsumerOptions}, which checks and explains them. */
public record ConsumerSettings(StartAt startAt, int creditBytes, long commitIntervalMs, int maxUnacknowledged) {}
