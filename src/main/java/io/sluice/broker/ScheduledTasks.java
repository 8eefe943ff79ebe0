package io.sluice.broker;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Repeats, on one thread, jobs that a broker does of its own accord. They may block. */
public final class ScheduledTasks implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ScheduledTasks.class);
    private static final long EVERY_MS = 250;
    private static final long STOP_WITHIN_SECONDS = 10;

    public interface Job {
        void run() throws IOException, InterruptedException, ExecutionException, TimeoutException;
    }

    private final ScheduledExecutorService thread =
            Executors.newSingleThreadScheduledExecutor(task -> new Thread(task, "sluice-tasks"));
    private final ScheduledFuture<?> schedule;
    private final String purpose;
    private String lastFailure = "";

    /** The jobs run in order, and one that fails ends the round. {@code purpose} completes "could not". */
    public ScheduledTasks(String purpose, List<Job> jobs) {
        this.purpose = purpose;
        schedule = thread.scheduleWithFixedDelay(() -> run(jobs), EVERY_MS, EVERY_MS, TimeUnit.MILLISECONDS);
    }

    @Override
    public void close() {
        schedule.cancel(true);
        thread.shutdown();
        try {
            if (!thread.awaitTermination(STOP_WITHIN_SECONDS, TimeUnit.SECONDS)) {
                LOG.warn("The broker's scheduled tasks did not stop in time");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void run(List<Job> jobs) {
        try {
            for (Job job : jobs) {
                job.run();
            }
            lastFailure = "";
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (IOException | ExecutionException | TimeoutException | RuntimeException e) {
            String failure = String.valueOf(e instanceof ExecutionException ? e.getCause() : e);
            if (!failure.equals(lastFailure)) {
                LOG.warn("The broker could not {}, and keeps trying: {}", purpose, failure);
            }
            lastFailure = failure;
        }
    }
}
