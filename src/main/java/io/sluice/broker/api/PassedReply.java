package io.sluice.broker.api;

import io.sluice.model.Address;
import io.sluice.wire.batch.Batch;

/** A reply on its way. The batch is one valid message, on the heap. */
public record PassedReply(String to, Address from, Batch batch) {
    /** Whether a broker had the requester. */
    public record Outcome(boolean taken) {}
}
