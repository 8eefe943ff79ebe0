package io.sluice.testing;

/** Measures the live heap of this process. */
public final class Heap {
    private Heap() {}

    /** The serial collector leaves some garbage in place, except at every fourth collection. */
    public static long usedBytes() {
        long least = Long.MAX_VALUE;
        for (int i = 0; i < 4; i++) {
            System.gc();
            least = Math.min(
                    least,
                    Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory());
        }
        return least;
    }
}
