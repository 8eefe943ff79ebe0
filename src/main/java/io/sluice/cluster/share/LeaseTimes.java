package io.sluice.cluster.share;

import java.time.Duration;

/** How often a broker renews its lease, and how long each lasts. */
public record LeaseTimes(Duration renewEvery, Duration duration) {}
