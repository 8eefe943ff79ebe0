package io.sluice.wire.call;

/**
 * Lets the broker send more. Each {@link Deliver} uses up its {@link Deliver#costBytes}. The broker sends while any
 * credit is left, so the last batch may overdraw it, and no message is too large to arrive.
 */
public record Credit(int subscription, int bytes) implements RecordBody {}
