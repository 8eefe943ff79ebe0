package io.sluice.protocol.grpc;

import com.google.protobuf.Duration;
import com.google.protobuf.Timestamp;

/** Protobuf's times and durations, in milliseconds. */
final class Times {
    private static final int NANOS_PER_MS = 1_000_000;

    /** Some 30,000 years. A larger number is as good as this one, and could overflow. */
    private static final long MAX_SECONDS = 1_000_000_000_000L;

    private Times() {}

    static long msOf(Timestamp time) {
        return msOf(time.getSeconds(), time.getNanos());
    }

    static long msOf(Duration duration) {
        return msOf(duration.getSeconds(), duration.getNanos());
    }

    static Timestamp timestamp(long ms) {
        return Timestamp.newBuilder()
                .setSeconds(Math.floorDiv(ms, 1000))
                .setNanos(Math.floorMod(ms, 1000) * NANOS_PER_MS)
                .build();
    }

    static Duration duration(long ms) {
        return Duration.newBuilder()
                .setSeconds(ms / 1000)
                .setNanos((int) (ms % 1000) * NANOS_PER_MS)
                .build();
    }

    private static long msOf(long seconds, int nanos) {
        return Math.max(-MAX_SECONDS, Math.min(seconds, MAX_SECONDS)) * 1000 + nanos / NANOS_PER_MS;
    }
}
