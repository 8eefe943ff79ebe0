package io.sluice.admin.body;

import org.jspecify.annotations.Nullable;

/** For an action that needs nothing else. */
public record Reason(@Nullable String reason) {}
