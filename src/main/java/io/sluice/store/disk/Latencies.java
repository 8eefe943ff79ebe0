package io.sluice.store.disk;

import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Counts durations in fixed buckets, at the cost of two additions each. Thread-safe. */
public final class Latencies {
    /** The buckets' upper bounds; a last one has none. */
    private static final long[] BOUNDS_US = {
        100,
        250,
        500,
        1_000,
        2_500,
        5_000,
        10_000,
        25_000,
        50_000,
        100_000,
        250_000,
        500_000,
        1_000_000,
        2_500_000,
        10_000_000
    };

    /** {@code count} are those over the bound before, up to and including this one, which may be infinite. */
    public record Bucket(double upToSeconds, long count) {}

    private final List<LongAdder> counts =
            Stream.generate(LongAdder::new).limit(BOUNDS_US.length + 1).toList();
    private final LongAdder totalNs = new LongAdder();

    /** {@code startNs} is from {@link System#nanoTime}. Returns the duration, in nanoseconds. */
    public long recordSince(long startNs) {
        long ns = System.nanoTime() - startNs;
        int bucket = 0;
        while (bucket < BOUNDS_US.length && ns > BOUNDS_US[bucket] * 1000) {
            bucket++;
        }
        counts.get(bucket).increment();
        totalNs.add(ns);
        return ns;
    }

    public List<Bucket> buckets() {
        return IntStream.range(0, counts.size())
                .mapToObj(i -> new Bucket(
                        i < BOUNDS_US.length ? BOUNDS_US[i] / 1e6 : Double.POSITIVE_INFINITY,
                        counts.get(i).sum()))
                .toList();
    }

    /** Of each bucket. Those of two moments can be subtracted, and those of two brokers added. */
    public List<Long> counts() {
        return counts.stream().map(LongAdder::sum).toList();
    }

    /** Estimated from such {@link #counts}, as if a bucket's durations were spread evenly. Null if all are 0. */
    public static @Nullable Double quantileMs(List<Long> counts, double quantile) {
        double rank = quantile * counts.stream().mapToLong(Long::longValue).sum();
        if (rank == 0) {
            return null;
        }
        long lowerUs = 0;
        for (int i = 0; i < BOUNDS_US.length; i++) {
            if (rank <= counts.get(i)) {
                return (lowerUs + (BOUNDS_US[i] - lowerUs) * rank / counts.get(i)) / 1000;
            }
            rank -= counts.get(i);
            lowerUs = BOUNDS_US[i];
        }
        return lowerUs / 1000.0;
    }

    public double totalSeconds() {
        return totalNs.sum() / 1e9;
    }
}
