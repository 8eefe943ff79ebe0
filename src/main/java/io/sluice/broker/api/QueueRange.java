package io.sluice.broker.api;

/**
 * @param min the oldest offset that is retained
 * @param max the high watermark: the offset that the next committed message will get
 */
public record QueueRange(long min, long max) {
    public boolean isEmpty() {
        return min == max;
    }
}
