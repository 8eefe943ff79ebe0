package io.sluice.broker.operate;

/** Confirms a recall: no message with this id will be delivered at the time that was named. */
public record Recalled(String messageId) {}
