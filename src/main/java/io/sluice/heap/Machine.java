package io.sluice.heap;

/** The threads and buffers that follow from the cores and the heap. {@link HeapLimit} has the byte budgets. */
public record Machine(int cores, long heapBytes) {
    private static final int MAX_BROKER_LOOPS = 16;
    private static final int MIN_READ_THREADS = 8;
    private static final int MAX_READ_THREADS = 64;
    private static final long RECENT_BYTES_PER_CORE = 16 << 20;
    private static final long MAX_RECENT_BYTES = 512 << 20;

    /** What this process may use. The JVM takes a container's limits into account. */
    public static Machine current() {
        return new Machine(Runtime.getRuntime().availableProcessors(), HeapLimit.heapBytes());
    }

    /** Half of the cores are left for the writer, the disk readers and the kernel. */
    public int brokerLoops() {
        return Math.max(1, Math.min(cores / 2, MAX_BROKER_LOOPS));
    }

    /** They copy and check batches, which takes cores, and wait for the disk, which does not. */
    public int readThreads() {
        return Math.max(MIN_READ_THREADS, Math.min(2 * cores, MAX_READ_THREADS));
    }

    /**
     * How much of the end of the log is kept for live consumers. More cores write it faster. It is direct memory, of
     * which the JVM allows as much as the heap.
     */
    public int recentBytes() {
        return (int) Math.min(Math.min(Math.max(2, cores) * RECENT_BYTES_PER_CORE, MAX_RECENT_BYTES), heapBytes / 8);
    }
}
