package io.sluice.thread;

import java.util.concurrent.TimeUnit;

/** A monotonic clock, for waits and deadlines. It is unrelated to the time of day. */
public final class MonotonicClock {
    private MonotonicClock() {}

    public static long nowMs() {
        return TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
    }
}
