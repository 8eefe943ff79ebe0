package io.sluice.heap;

import java.util.EnumSet;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * The limits that follow from the maximum heap. Each has a share of it, and the shares add up to 89%, so all can be
 * reached at once. The rest is for the node's own objects and for garbage.
 *
 * <p>A node may become the master of every broker that it has a replica of. So the share of what a broker keeps is
 * divided among those.
 *
 * <p>Another replica, or the next start, may have another heap. So these limits decide only what is accepted: whatever
 * is already in a log is loaded whole.
 */
public enum HeapLimit {
    /** In bytes. The share holds two: the open segment's, and that of the one being sealed. */
    SEGMENT_INDEX("bytes of a segment's index", 7, 2, 24 << 20),
    /** In bytes. The share holds two: the cache of archived blocks, and the index of the object that is being made. */
    ARCHIVE("bytes of the archive's cache", 4, 2, 128 << 20),

    QUEUES("queues that have had messages", 5, 130, 1_000_000),
    /** This and the next include what is remembered of a reset or of skipped messages, which each offset may have. */
    OFFSETS("offsets", 10, 280, 1_000_000),
    BROADCAST_OFFSETS("offsets of broadcast members", 2, 290, 200_000),

    SEQUENCES("sequences of producers", 3, 200, 100_000),
    LOCKS("queue locks", 1.5, 260, 100_000),
    /** Each has a timer, and entries in its queue and in the log's state. */
    LEASES("leases", 4, 850, 100_000),
    RECALLS("recalls that are not due yet", 1, 260, 200_000),
    TRANSACTIONS("pending transactions", 2, 480, 100_000),
    TRANSACTION_OUTCOMES("outcomes of transactions", 1, 110, 50_000),
    RELEASED_RANGES("ranges of settled dead letters", 0.5, 110, 100_000),
    /** What the broker keeps for each queue that a connected group reads. A pull that waits counts as two. */
    GROUP_QUEUES("queues being read by groups", 7, 640, 10_000_000),
    CONNECTIONS("connections", 9, 6500, 1_000_000),
    /** A call that is open, or a client. What a consumer subscribes to counts by its size. */
    GRPC_CALLS("open gRPC calls", 6, 6200, 1_000_000),
    /** The routes whose changes a node's name server tells clients of. */
    ROUTE_WATCHES("route watches", 1.5, 500, 10_000_000),
    /** In bytes. The HTTP API divides them among its kinds of request. */
    HTTP("bytes of HTTP requests and answers", 6.5, 1, 192 << 20),
    /** In bytes. Every node holds the whole catalog, so the smallest heap in the cluster decides. */
    CATALOG("bytes of the catalog", 11, 1, 512 << 20),
    /** In bytes. */
    WRITES_IN_FLIGHT("bytes of writes in flight", 4, 1, 64 << 20),
    /**
     * In bytes. Half is for the requests that wait for a master or its answer, and half for clients' last heartbeats.
     */
    FORWARDED("bytes of forwarded requests", 3, 1, 128 << 20);

    /** The size of an entry includes this much text, such as ids and names. */
    private static final int INCLUDED_TEXT_BYTES = 96;

    private static final long HEAP_BYTES = Runtime.getRuntime().maxMemory();

    private static final Set<HeapLimit> OF_A_BROKER = EnumSet.range(SEGMENT_INDEX, GROUP_QUEUES);

    /** It is static because the heap is, whichever nodes run in this process. */
    private static final AtomicInteger BROKERS = new AtomicInteger(1);

    private final String what;
    private final double percent;
    private final int entryBytes;
    private final int ceiling;

    /**
     * @param entryBytes as measured with compressed references, and rounded up
     * @param ceiling for a heap of any size
     */
    HeapLimit(String what, double percent, int entryBytes, int ceiling) {
        this.what = what;
        this.percent = percent;
        this.entryBytes = entryBytes;
        this.ceiling = ceiling;
    }

    /** The maximum heap of this process. */
    public static long heapBytes() {
        return HEAP_BYTES;
    }

    /** How many brokers' replicas share this process's heap. */
    public static int brokers() {
        return BROKERS.get();
    }

    /** Gives a replica of another node's broker its part of the heap, until the result is closed. */
    public static AutoCloseable shareWithOneMore() {
        BROKERS.incrementAndGet();
        return BROKERS::decrementAndGet;
    }

    /** The limit in this process now. */
    public int max() {
        return maxIn(HEAP_BYTES / sharers());
    }

    public int maxIn(long heapBytes) {
        return (int) Math.min(ceiling, heapBytes / 100.0 * percent / entryBytes);
    }

    /** The limit for a heap of any size. */
    public int ceiling() {
        return ceiling;
    }

    public int entryBytes() {
        return entryBytes;
    }

    /** How many entries one with this text counts as: one, unless the text is long. */
    public int weigh(String... texts) {
        int extraBytes = -INCLUDED_TEXT_BYTES;
        for (String text : texts) {
            extraBytes += bytesOf(text);
        }
        return 1 + (Math.max(extraBytes, 0) + entryBytes - 1) / entryBytes;
    }

    /** What a string's characters take: one byte each if all are Latin-1, and otherwise two. */
    public static int bytesOf(String text) {
        return text.chars().allMatch(c -> c <= 0xFF) ? text.length() : 2 * text.length();
    }

    /** The reason for a refusal, as the end of a sentence. It says how to raise the limit, if that can be done. */
    public String describe() {
        String each = sharers() == 1 ? "" : " for each of its " + sharers() + " brokers";
        return max() == ceiling
                ? "a node keeps at most %s %s%s.".formatted(ceiling, what, each)
                : "a node with a heap of %s MiB keeps at most %s %s%s. A larger heap (-Xmx) allows more."
                        .formatted(HEAP_BYTES >> 20, max(), what, each);
    }

    private int sharers() {
        return OF_A_BROKER.contains(this) ? brokers() : 1;
    }
}
