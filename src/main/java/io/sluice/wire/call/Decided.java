package io.sluice.wire.call;

/** A transaction's outcome, and for a commit, where the message was stored. */
public record Decided(boolean committed, int queue, long offset) implements RecordBody {}
