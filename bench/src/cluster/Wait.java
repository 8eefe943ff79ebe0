package cluster;

import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;

/** Waits for a condition by asking, for up to five minutes. */
final class Wait {
    static final Duration PATIENCE = Duration.ofMinutes(5);

    private Wait() {}

    static void until(String what, Callable<Boolean> done) throws Exception {
        until(what, Duration.ofMillis(20), done);
    }

    static void until(String what, Duration every, Callable<Boolean> done) throws Exception {
        long beganNs = System.nanoTime();
        while (!done.call()) {
            if (System.nanoTime() - beganNs > PATIENCE.toNanos()) {
                throw new TimeoutException("gave up waiting for " + what);
            }
            LockSupport.parkNanos(every.toNanos());
        }
    }
}
