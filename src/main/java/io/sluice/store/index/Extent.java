package io.sluice.store.index;

/** The position and the length of a record, in bytes. */
public record Extent(long position, int length) {}
