package io.sluice.wire.call;

/** Asks where a topic is. It never creates one; the route of {@code TBW102} names the brokers that can. */
public record FindRoute(String topic) implements RecordBody {}
