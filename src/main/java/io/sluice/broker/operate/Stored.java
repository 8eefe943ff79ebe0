package io.sluice.broker.operate;

/** Where a batch was stored. The offset of its first message is -1 if the batch waits until {@code dueMs}. */
public record Stored(long offset, long dueMs) {
    /** Of the batch's message with that index. */
    public Stored at(int index) {
        return offset < 0 ? this : new Stored(offset + index, dueMs);
    }
}
