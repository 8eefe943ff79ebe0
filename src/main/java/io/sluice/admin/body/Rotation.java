package io.sluice.admin.body;

import org.jspecify.annotations.Nullable;

/** Replaces a send token. The old one works for {@code graceMs} longer, and by default ends at once. */
public record Rotation(
        @Nullable Long graceMs,
        @Nullable Boolean onlyIfAbsent,
        @Nullable String reason) {}
