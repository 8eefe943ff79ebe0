package io.sluice.broker.api;

/**
 * Where a batch was stored.
 *
 * @param offset of its first message; {@link #NO_OFFSET} while it waits until {@code dueMs}
 * @param position in the commit log; -1 for a batch that an idempotent producer sent again
 */
public record Appended(int queue, long offset, long position, long dueMs) {
    public static final long NO_OFFSET = -1;
}
