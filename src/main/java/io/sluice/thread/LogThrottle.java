package io.sluice.thread;

/** Keeps a warning that repeats to one log line a minute. For one thread at a time. */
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
