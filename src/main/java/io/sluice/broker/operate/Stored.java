package io.sluice.broker.operate;

/** A batch's first offset, or -1 if it waits until {@code dueMs}. */
public record Stored(long offset, long dueMs) {
    /** Of the batch's message with that index. */
    public Stored at(int index) {
        return offset < 0 ? this : new Stored(offset + index, dueMs);
    }
}
