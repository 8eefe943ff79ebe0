package io.sluice.catalog.journal;

import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs commands on threads whose queue is bounded, and turns every failure into a {@link SluiceException}. */
public final class CommandQueue {
    private static final Logger LOG = LoggerFactory.getLogger(CommandQueue.class);
    private static final int MAX_WAITING = 10_000;

    private final ThreadPoolExecutor threads;

    /** With one thread, jobs run in the order in which they are given. */
    public CommandQueue(String name, int threadCount) {
        threads = new ThreadPoolExecutor(
                threadCount,
                threadCount,
                0,
                TimeUnit.SECONDS,
                new LinkedBlockingQueue<>(MAX_WAITING),
                job -> new Thread(job, name));
    }

    public <T> CompletableFuture<T> run(Supplier<T> job) {
        CompletableFuture<T> result = new CompletableFuture<>();
        try {
            threads.execute(() -> {
                try {
                    result.complete(job.get());
                } catch (RuntimeException e) {
                    result.completeExceptionally(SluiceException.from(e));
                }
            });
        } catch (RejectedExecutionException e) {
            result.completeExceptionally(ErrorCode.UNAVAILABLE.exception(
                    threads.isShutdown()
                            ? "The node is stopping."
                            : MAX_WAITING + " changes to the catalog are already waiting."));
        }
        return result;
    }

    /** Finishes the jobs that are waiting, and takes no more. */
    public void finish() {
        threads.shutdown();
        try {
            if (!threads.awaitTermination(1, TimeUnit.MINUTES)) {
                LOG.warn("The catalog is still being written after a minute");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
