package cluster;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;

/** Durations, and their percentiles by nearest rank. */
final class Timings {
    /** Does one round, and returns the nanoseconds that count. */
    interface Round {
        long run(int number) throws Exception;
    }

    private final List<Long> nanos = new ArrayList<>();

    static Timings measure(int warmUp, int measured, Round round) throws Exception {
        Timings timings = new Timings();
        for (int number = 0; number < warmUp + measured; number++) {
            long tookNs = round.run(number);
            if (number >= warmUp) {
                timings.add(tookNs);
            }
        }
        return timings;
    }

    static long nanosOf(Callable<?> work) throws Exception {
        long beganNs = System.nanoTime();
        work.call();
        return System.nanoTime() - beganNs;
    }

    void add(long tookNs) {
        nanos.add(tookNs);
    }

    int count() {
        return nanos.size();
    }

    Duration median() {
        return percentile(50);
    }

    Duration p99() {
        return percentile(99);
    }

    Duration max() {
        return percentile(100);
    }

    private Duration percentile(int percent) {
        List<Long> sorted = nanos.stream().sorted().toList();
        return Duration.ofNanos(sorted.get((int) Math.ceil(sorted.size() * percent / 100.0) - 1));
    }
}
