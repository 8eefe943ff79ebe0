package io.sluice.wire.call;

import io.sluice.model.ErrorCode;

/** The broker has ended a subscription, because its topic was deleted, say. Its queues are no longer the member's. */
public record Ended(int subscription, ErrorCode code, String reason) implements RecordBody {}
