package io.sluice.ops.view;

import io.sluice.catalog.common.Versioned;
import io.sluice.catalog.policy.CreationLimits;

/** The {@link CreationLimits}, beside the number of topics that count against them. */
public record LimitsView(long version, int maxTopics, int maxPerMinute, long topics) implements Versioned {}
