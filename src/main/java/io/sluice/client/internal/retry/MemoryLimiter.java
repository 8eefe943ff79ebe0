package io.sluice.client.internal.retry;

/** Bounds the memory of the requests that are in progress. For one thread. */
public final class MemoryLimiter {
    public static final long BYTES = 64 << 20;

    /** The cost of each request's objects, whatever its size. */
    private static final int OVERHEAD_BYTES = 1024;

    private long usedBytes;

    /** Returns whether the bytes fit within the limit. */
    public boolean tryAcquire(long bytes) {
        boolean fits = usedBytes + OVERHEAD_BYTES + bytes <= BYTES;
        usedBytes += fits ? OVERHEAD_BYTES + bytes : 0;
        return fits;
    }

    public void release(long bytes) {
        usedBytes -= OVERHEAD_BYTES + bytes;
    }
}
