package io.sluice.wire.call;

/** The member now owns the queue, under this token, and will be sent its messages from this offset on. */
public record QueueGrant(int subscription, int queue, long token, long offset) implements RecordBody {}
