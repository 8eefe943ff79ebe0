package io.sluice.store.log;

import io.sluice.store.format.QueueKey;

/** Asks for a queue's batches from an offset on. Batches come whole, and the first comes whatever its size. */
public record Read(QueueKey queue, long offset, int maxMessages, int maxBytes) {}
