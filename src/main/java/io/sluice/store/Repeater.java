package io.sluice.store;

import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Repeats a blocking job on a thread of its own. It is never interrupted, because that would close its files. */
final class Repeater {
    private static final Logger LOG = LoggerFactory.getLogger(Repeater.class);

    interface Job {
        void run() throws Exception;
    }

    private final Semaphore nudges = new Semaphore(0);
    private final Thread thread;
    private volatile boolean stopping;

    Repeater(String name, Duration interval, Job job) {
        thread = new Thread(() -> repeat(interval, job), name);
        thread.start();
    }

    /** Runs the job without waiting for the rest of the interval. */
    void nudge() {
        nudges.release();
    }

    void stop() throws InterruptedException {
        stopping = true;
        nudge();
        thread.join();
    }

    private void repeat(Duration interval, Job job) {
        String lastFailure = "";
        while (!stopping) {
            try {
                if (nudges.tryAcquire(interval.toMillis(), TimeUnit.MILLISECONDS)) {
                    nudges.drainPermits();
                }
                if (!stopping) {
                    job.run();
                }
                lastFailure = "";
            } catch (Exception e) {
                if (!e.toString().equals(lastFailure)) {
                    LOG.error(
                            "{} failed, and will keep trying",
                            Thread.currentThread().getName(),
                            e);
                }
                lastFailure = e.toString();
            }
        }
    }
}
