package io.sluice.wire;

/**
 * A member's progress in a queue that it was granted.
 *
 * @param offset the lowest that has not been acknowledged
 * @param release gives a revoked queue back
 */
public record QueueCommit(int queue, long token, long offset, boolean release) {}
