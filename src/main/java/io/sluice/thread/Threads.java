package io.sluice.thread;

import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.function.BooleanSupplier;

/** Named daemon threads, and helpers for blocking waits. */
public final class Threads {
    private static final long POLL_EVERY_MS = 10;

    private Threads() {}

    /** Not yet started. */
    public static Thread daemon(String name, Runnable job) {
        Thread thread = new Thread(job, name);
        thread.setDaemon(true);
        return thread;
    }

    public static ScheduledThreadPoolExecutor timer(String name) {
        ScheduledThreadPoolExecutor timer = new ScheduledThreadPoolExecutor(1, job -> daemon(name, job));
        timer.setRemoveOnCancelPolicy(true);
        timer.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
        return timer;
    }

    /** An interrupt ends it early, and is kept. So it is with {@link #join}. */
    public static void pause(long ms) {
        try {
            Thread.sleep(ms);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    public static void join(Thread thread) {
        try {
            thread.join();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /**
     * Runs a job that may hang, on a thread of its own, and returns whether it ended in time. If not it is interrupted,
     * and waited for as long again.
     */
    public static boolean runWithin(String name, Runnable job, long timeoutMs) {
        Thread thread = daemon(name, job);
        thread.start();
        if (poll(() -> !thread.isAlive(), timeoutMs)) {
            return true;
        }
        thread.interrupt();
        poll(() -> !thread.isAlive(), timeoutMs);
        return false;
    }

    /** Waits on a monitor that the caller holds, and returns whether the condition came to hold in time. */
    public static boolean await(Object monitor, BooleanSupplier condition, long timeoutMs) {
        long untilMs = MonotonicClock.nowMs() + timeoutMs;
        try {
            for (long leftMs = timeoutMs;
                    leftMs > 0 && !condition.getAsBoolean();
                    leftMs = untilMs - MonotonicClock.nowMs()) {
                monitor.wait(leftMs);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return condition.getAsBoolean();
    }

    /** The same, for a condition that nobody signals. */
    public static boolean poll(BooleanSupplier condition, long timeoutMs) {
        long untilMs = MonotonicClock.nowMs() + timeoutMs;
        while (!condition.getAsBoolean()) {
            if (MonotonicClock.nowMs() >= untilMs || Thread.currentThread().isInterrupted()) {
                return false;
            }
            pause(POLL_EVERY_MS);
        }
        return true;
    }
}
