package io.sluice.faults;

import io.sluice.thread.MonotonicClock;

/** The acknowledgements or deliveries to one client. Thread-safe. */
final class Pulse {
    private long lastMs = MonotonicClock.nowMs();
    private long takenAtMs = lastMs;
    private long longestGapMs;
    private long count;

    synchronized void beat() {
        longestGapMs = Math.max(longestGapMs, openGapMs());
        lastMs = MonotonicClock.nowMs();
        count++;
    }

    synchronized long count() {
        return count;
    }

    synchronized long lastMs() {
        return lastMs;
    }

    /** Since the last call. A gap that has not ended counts too. */
    synchronized long takeLongestGapMs() {
        long gapMs = Math.max(longestGapMs, openGapMs());
        longestGapMs = 0;
        takenAtMs = MonotonicClock.nowMs();
        return gapMs;
    }

    private long openGapMs() {
        return MonotonicClock.nowMs() - Math.max(lastMs, takenAtMs);
    }
}
