package io.sluice.wire.call;

/** Leaves the group. A {@link Commit} sent just before it takes effect before the queues pass to others. */
public record Unsubscribe(int subscription) implements RecordBody {}
