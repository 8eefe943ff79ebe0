package io.sluice.wire.call;

/**
 * Says that the answer to a {@link FindRoute} on this connection is out of date, also if it was that there is no such
 * topic. It comes once; asking again brings the new route, and the next notice.
 */
public record RouteChanged(String topic) implements RecordBody {}
