package io.sluice.client;

import java.time.Duration;

/** Checks an argument against its range, and names both if it is outside. */
final class Preconditions {
    private Preconditions() {}

    static void range(String name, long value, long min, long max) {
        if (value < min || value > max) {
            throw new IllegalArgumentException("%s is %s. It must be from %s to %s.".formatted(name, value, min, max));
        }
    }

    /** Returns the value in milliseconds. */
    static long millis(String name, Duration value, long minMs, long maxMs) {
        if (value.compareTo(Duration.ofMillis(minMs)) < 0 || value.compareTo(Duration.ofMillis(maxMs)) > 0) {
            throw new IllegalArgumentException(
                    "%s is %s. It must be from %s to %s ms.".formatted(name, value, minMs, maxMs));
        }
        return value.toMillis();
    }
}
