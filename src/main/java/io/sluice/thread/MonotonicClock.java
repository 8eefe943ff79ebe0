package io.sluice.thread;

import java.util.concurrent.TimeUnit;

/** A clock that never steps back, for waits and deadlines. It says nothing of the time of day. */
public final class MonotonicClock {
    private MonotonicClock() {}

    public static long nowMs() {
        return TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
    }
}
