package io.sluice.client.internal.loop;

import io.sluice.thread.Steady;

/** Keeps a warning that repeats to one log line a minute. For one thread at a time. */
public final class Throttle {
    private static final long INTERVAL_MS = 60_000;

    private long nextAtMs = Steady.nowMs();

    public boolean allows() {
        long nowMs = Steady.nowMs();
        if (nowMs < nextAtMs) {
            return false;
        }
        nextAtMs = nowMs + INTERVAL_MS;
        return true;
    }
}
