package io.sluice.broker.api;

/** Bytes in are as stored, and bytes out as sent. */
public record BrokerStatusActivity(Flow in, Flow out, long connections, long pendingTimers, long startedAtMs) {}
