package io.sluice.wire.call;

import io.sluice.wire.batch.Batch;

/**
 * Asks a producer about a half message that is still pending. If it knows the outcome, it sends a {@link Decide}.
 *
 * @param number of this check, from 1
 */
public record Check(long id, String group, String topic, int number, Batch batch) implements RecordBody {}
