package io.sluice.wire.call;

import io.sluice.wire.batch.Batch;

/** One message, not compressed as a batch, whose {@link io.sluice.model.RequestProperties} say whom it is for. */
public record Reply(Batch batch) implements RecordBody {}
