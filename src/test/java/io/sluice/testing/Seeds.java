package io.sluice.testing;

import java.util.SplittableRandom;

/** Runs a check for many seeds, always the same ones. A failure names its seed, and {@code -Dseed=N} runs it alone. */
public final class Seeds {
    public interface Check {
        void run(long seed) throws Exception;
    }

    private Seeds() {}

    public static void forEach(int count, Check check) {
        Long only = Long.getLong("seed");
        // Consecutive seeds would give Random's first draws nearly the same values.
        long[] seeds = only != null
                ? new long[] {only}
                : new SplittableRandom(count).longs(count).toArray();
        for (long seed : seeds) {
            try {
                check.run(seed);
            } catch (Exception | AssertionError e) {
                throw new AssertionError("Failed with -Dseed=" + seed + ": " + e, e);
            }
        }
    }
}
