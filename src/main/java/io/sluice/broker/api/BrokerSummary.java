package io.sluice.broker.api;

/** {@code isActive} is false if the log has stopped for good. */
public record BrokerSummary(boolean isActive, long logBytes, long freeBytes, BrokerStatusActivity activity) {}
