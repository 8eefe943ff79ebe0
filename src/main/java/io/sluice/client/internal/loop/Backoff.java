package io.sluice.client.internal.loop;

import java.util.concurrent.ThreadLocalRandom;

/** Pauses that double from 20 ms to a second, each shortened at random so that clients do not retry in step. */
public final class Backoff {
    private static final long FIRST_MS = 20;
    private static final long LONGEST_MS = 1_000;

    private long ceilingMs = FIRST_MS;

    public long nextMs() {
        long pauseMs = ceilingMs - ThreadLocalRandom.current().nextLong(ceilingMs / 4);
        ceilingMs = Math.min(LONGEST_MS, 2 * ceilingMs);
        return pauseMs;
    }

    public void reset() {
        ceilingMs = FIRST_MS;
    }
}
