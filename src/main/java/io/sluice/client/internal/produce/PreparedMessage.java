package io.sluice.client.internal.produce;

import org.jspecify.annotations.Nullable;

/** A transaction that a broker has. */
public record PreparedMessage(
        long id,
        String group,
        String broker,
        String topic,
        String messageId,
        @Nullable String key) {}
