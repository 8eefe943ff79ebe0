package io.sluice.wire.call;

/** Has a delayed message dropped when it comes due. Asking again changes nothing. */
public record Recall(String topic, String messageId, long dueMs) implements RecordBody {}
