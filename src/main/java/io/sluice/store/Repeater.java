package io.sluice.store;

import io.sluice.model.ErrorCode;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Repeats a blocking job on a thread of its own. It is never interrupted, because that would close its files. */
final class Repeater {
    private static final Logger LOG = LoggerFactory.getLogger(Repeater.class);

    interface Job {
        void run() throws Exception;
    }

    /** A job that says how many milliseconds it can wait before its next run. */
    interface PacedJob {
        long run() throws Exception;
    }

    private final Semaphore nudges = new Semaphore(0);
    private final Queue<CompletableFuture<Void>> waiting = new ConcurrentLinkedQueue<>();
    private final Thread thread;
    private volatile boolean stopping;

    /** It runs at least as often as {@code interval}. */
    Repeater(String name, Duration interval, PacedJob job) {
        thread = new Thread(() -> repeat(interval, job), name);
        thread.start();
    }

    static Repeater every(String name, Duration interval, Job job) {
        return new Repeater(name, interval, () -> {
            job.run();
            return Long.MAX_VALUE;
        });
    }

    /** Runs the job without waiting for the rest of the interval. */
    void nudge() {
        nudges.release();
    }

    /** As {@link #nudge}, and completes with the outcome of that run. */
    CompletableFuture<Void> runSoon() {
        CompletableFuture<Void> done = new CompletableFuture<>();
        waiting.add(done);
        nudge();
        if (stopping) {
            cancelWaiting();
        }
        return done;
    }

    void stop() throws InterruptedException {
        stopping = true;
        nudge();
        thread.join();
    }

    private void repeat(Duration interval, PacedJob job) {
        String lastFailure = "";
        long waitMs = interval.toMillis();
        while (!stopping) {
            try {
                if (nudges.tryAcquire(waitMs, TimeUnit.MILLISECONDS)) {
                    nudges.drainPermits();
                }
                waitMs = interval.toMillis();
                if (!stopping) {
                    waitMs = Math.min(waitMs, run(job));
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
        cancelWaiting();
    }

    private long run(PacedJob job) throws Exception {
        List<CompletableFuture<Void>> served = takeWaiting();
        try {
            long waitMs = job.run();
            served.forEach(done -> done.complete(null));
            return waitMs;
        } catch (Exception e) {
            served.forEach(done -> done.completeExceptionally(e));
            throw e;
        }
    }

    private void cancelWaiting() {
        takeWaiting()
                .forEach(
                        done -> done.completeExceptionally(ErrorCode.UNAVAILABLE.exception("The broker is stopping.")));
    }

    private List<CompletableFuture<Void>> takeWaiting() {
        return Stream.generate(waiting::poll).takeWhile(Objects::nonNull).toList();
    }
}
