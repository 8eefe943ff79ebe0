package io.sluice.admin.body;

import org.jspecify.annotations.Nullable;

/** The body that gives a node a vote or takes it away, or that drains it or ends that. It has one of the two. */
public record NodeChange(
        @Nullable Boolean votes,
        @Nullable Boolean drained,
        @Nullable String reason) {}
