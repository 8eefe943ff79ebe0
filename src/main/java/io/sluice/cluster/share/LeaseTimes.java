package io.sluice.cluster.share;

import java.time.Duration;

/** How often a broker renews its liveness lease, and how long each lease lasts. */
public record LeaseTimes(Duration renewEvery, Duration duration) {}
