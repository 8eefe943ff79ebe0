package io.sluice.store.log;

import io.sluice.store.state.TimerTable;

/**
 * Keeps a new timer from sorting before the open segment's timers that have fired, or are about to. It would never be
 * found there. Only the writer thread uses it.
 */
final class TimerFloor {
    /** A floor further ahead than this was set by a clock that has since been put back. */
    private static final long MAX_LATENESS_MS = 1000;

    private final TimerTable timers;
    private long base = -1;
    private long horizonMs;

    TimerFloor(TimerTable timers) {
        this.timers = timers;
    }

    void raise(long segmentBase, long toMs) {
        horizonMs = segmentBase == base ? Math.max(horizonMs, toMs) : toMs;
        base = segmentBase;
    }

    /** The earliest due time that the segment can still take. */
    long of(long segmentBase) {
        TimerTable.Run run = timers.runs().get(segmentBase);
        return 1
                + Math.max(
                        segmentBase == base ? horizonMs : 0,
                        run == null ? 0 : run.taken().dueMs());
    }

    /** Whether raising a timer to the floor would make it late. A new segment has none. */
    boolean isTooHigh(long segmentBase, long dueMs, long nowMs) {
        return of(segmentBase) > Math.max(dueMs, nowMs + MAX_LATENESS_MS);
    }
}
