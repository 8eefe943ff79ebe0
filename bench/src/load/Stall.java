package load;

import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/** Notices when a counter has stood still for too long. */
final class Stall {
    private final LongSupplier counter;
    private final long patienceNanos;
    private long value = -1;
    private long sinceNanos;

    Stall(LongSupplier counter, int patienceSeconds) {
        this.counter = counter;
        patienceNanos = TimeUnit.SECONDS.toNanos(patienceSeconds);
    }

    boolean hasHappened() {
        long nowNanos = System.nanoTime();
        long current = counter.getAsLong();
        if (current != value) {
            value = current;
            sinceNanos = nowNanos;
        }
        return nowNanos - sinceNanos > patienceNanos;
    }
}
