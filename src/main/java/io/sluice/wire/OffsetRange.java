package io.sluice.wire;

/**
 * The offsets that a queue has now.
 *
 * @param min the oldest that is retained
 * @param max the high watermark: the one that the next committed message will get
 */
public record OffsetRange(long min, long max) {
    public static final OffsetRange UNUSED = new OffsetRange(0, 0);

    public boolean isEmpty() {
        return min == max;
    }
}
