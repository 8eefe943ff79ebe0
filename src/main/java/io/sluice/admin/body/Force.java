package io.sluice.admin.body;

import org.jspecify.annotations.Nullable;

/** Forces the removals of a topic, of a broker, or of one on the other. */
public record Force(
        @Nullable String topic,
        @Nullable String broker,
        @Nullable String reason) {}
