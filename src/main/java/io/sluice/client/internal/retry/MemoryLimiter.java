package io.sluice.client.internal.retry;

/** Bounds the memory of things that are under way. For one thread. */
public final class MemoryLimiter {
    public static final long BYTES = 64 << 20;

    /** What each costs in objects, whatever its size. */
    private static final int OVERHEAD_BYTES = 1024;

    private long takenBytes;

    /** Returns whether there was room. */
    public boolean take(long bytes) {
        boolean fits = takenBytes + OVERHEAD_BYTES + bytes <= BYTES;
        takenBytes += fits ? OVERHEAD_BYTES + bytes : 0;
        return fits;
    }

    public void giveBack(long bytes) {
        takenBytes -= OVERHEAD_BYTES + bytes;
    }
}
