package io.sluice.wire.call;

import io.sluice.wire.batch.Batch;

/**
 * Begins a transaction by storing its half message. Sending it again to the same broker changes nothing.
 *
 * @param id random, and above 0
 * @param group of the producers that can be asked for the outcome
 * @param dueMs as in a {@link Produce.Item}
 */
public record Prepare(long id, String group, long topicId, int queue, long dueMs, Batch batch) implements RecordBody {}
