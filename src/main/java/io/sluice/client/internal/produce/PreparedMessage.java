package io.sluice.client.internal.produce;

import org.jspecify.annotations.Nullable;

/** A half message: one that a broker has stored for a transaction, and that is not committed or rolled back yet. */
public record PreparedMessage(
        long id,
        String group,
        String broker,
        String topic,
        String messageId,
        @Nullable String key) {}
