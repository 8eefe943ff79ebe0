package io.sluice.broker.api;

import java.util.Collections;
import java.util.List;

/**
 * What a broker has done since it started, and lately.
 *
 * @param active false if the log has stopped for good
 * @param in messages that were stored
 * @param out messages that were delivered
 * @param readsFound reads for consumers that gave messages
 * @param slowestReadMs of those that went to the disk
 */
public record RuntimeStats(
        boolean active,
        long startedAtMs,
        long connections,
        long pendingTimers,
        Log log,
        DiskSpace disk,
        Sends sends,
        Count in,
        Count out,
        Count readsFound,
        Count readsEmpty,
        long slowestReadMs) {
    /** The exclusive upper bounds of {@link Sends#byDuration}. A last bucket has none. */
    public static final List<Integer> SEND_BOUNDS_MS =
            List.of(1, 10, 50, 100, 200, 500, 1000, 2000, 3000, 4000, 5000, 10_000);

    /** {@code startMs} is when its oldest record was written; 0 if that cannot be told. */
    public record Log(long firstPosition, long endPosition, long startMs, long unsyncedBytes) {}

    /** A total, its rates per second over three periods, and what it was at the node's last two midnights. */
    public record Count(
            long total, double over10s, double over1m, double over10m, long atMidnight, long atEarlierMidnight) {
        public static final Count NONE = new Count(0, 0, 0, 0, 0, 0);
    }

    /** The percentiles and {@code byDuration} are those of the last minute's batches. */
    public record Sends(
            long bytes,
            double bytesPerSecond,
            long failed,
            long slowestMs,
            double p99Ms,
            double p999Ms,
            List<Long> byDuration) {
        public static final Sends NONE =
                new Sends(0, 0, 0, 0, 0, 0, Collections.nCopies(SEND_BOUNDS_MS.size() + 1, 0L));
    }

    /** Of a replica that is not the master, and so serves nothing itself. */
    public static RuntimeStats ofStandby(long startedAtMs, Log log, DiskSpace disk) {
        return new RuntimeStats(
                false, startedAtMs, 0, 0, log, disk, Sends.NONE, Count.NONE, Count.NONE, Count.NONE, Count.NONE, 0);
    }
}
