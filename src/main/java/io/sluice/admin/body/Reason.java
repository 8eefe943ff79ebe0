package io.sluice.admin.body;

import org.jspecify.annotations.Nullable;

/** The body of an action that takes only a reason. */
public record Reason(@Nullable String reason) {}
