package io.sluice.client.internal.produce;

import io.sluice.model.Compression;

/** The values of {@code ProducerOptions}, which checks and explains them. */
public record ProducerSettings(
        Compression compression,
        long sendTimeoutMs,
        int batchBytes,
        long bufferBytes,
        long waitingBytes,
        int queuesOnCreation) {}
