package io.sluice.wire.call;

/** Commits or rolls back a transaction. Only the first outcome counts. */
public record Decide(long id, String group, boolean commit) implements RecordBody {}
