package io.sluice.thread;

/** Limits a repeated warning to one log line a minute. Not thread-safe. */
public final class LogThrottle {
    private static final long INTERVAL_MS = 60_000;

    private long nextAtMs = MonotonicClock.nowMs();

    public boolean allows() {
        long nowMs = MonotonicClock.nowMs();
        if (nowMs < nextAtMs) {
            return false;
        }
        nextAtMs = nowMs + INTERVAL_MS;
        return true;
    }
}
