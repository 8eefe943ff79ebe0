package io.sluice.client.internal.loop;

/** Keeps a warning that repeats to one log line a minute. For one thread at a time. */
public final class Throttle {
    private static final long INTERVAL_MS = 60_000;

    private long nextAtMs = Loop.nowMs();

    public boolean allows() {
        long nowMs = Loop.nowMs();
        if (nowMs < nextAtMs) {
            return false;
        }
        nextAtMs = nowMs + INTERVAL_MS;
        return true;
    }
}
