package io.sluice.store;

import io.sluice.model.ErrorCode;
import io.sluice.model.SendFailure;
import io.sluice.store.log.LogWriter;
import io.sluice.store.log.Write;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The thread that runs the {@link LogWriter}. It takes all queued writes as one group commit, and never waits for a
 * group to fill. The queue has no bound of its own, because submitters limit their bytes in flight.
 */
final class WriterThread {
    private static final Logger LOG = LoggerFactory.getLogger(WriterThread.class);
    private static final long MARK_WHEN_IDLE_MS = 20;

    private record Submission(List<? extends Write> writes, Runnable done) {}

    private final Submission stop = new Submission(List.of(), () -> {});
    private final BlockingQueue<Submission> queue = new LinkedBlockingQueue<>();
    private final List<Submission> taken = new ArrayList<>();
    private final LogWriter writer;
    private final Runnable afterCommit;
    private final Thread thread = new Thread(this::run, "sluice-writer");
    private boolean stopping;

    WriterThread(LogWriter writer, Runnable afterCommit) {
        this.writer = writer;
        this.afterCommit = afterCommit;
        thread.start();
    }

    void submit(List<? extends Write> writes, Runnable done) {
        synchronized (this) {
            if (!stopping) {
                queue.add(new Submission(writes, done));
                return;
            }
        }
        writes.forEach(write -> write.fail(SendFailure.notStored(ErrorCode.UNAVAILABLE, "the broker is stopping.")));
        done.run();
    }

    /** Returns once everything that was submitted is done. */
    void stop() throws InterruptedException {
        synchronized (this) {
            stopping = true;
            queue.add(stop);
        }
        thread.join();
    }

    private void run() {
        while (!taken.contains(stop)) {
            taken.clear();
            try {
                writeGroup();
            } catch (InterruptedException | RuntimeException | Error e) {
                writer.stop(e);
                SendFailure failure = SendFailure.unknown(ErrorCode.STORE_FAILED, "the broker's writer failed: " + e);
                taken.forEach(submission -> submission.writes().forEach(write -> write.fail(failure)));
            }
            taken.forEach(WriterThread::complete);
            afterCommit.run();
        }
    }

    private void writeGroup() throws InterruptedException {
        Submission next = awaitWork();
        if (next == null) {
            writer.mark();
        }
        while (next != null) {
            taken.add(next);
            next.writes().forEach(writer::add);
            next = writer.isGroupFull() ? null : queue.poll();
        }
        writer.commit();
    }

    private @Nullable Submission awaitWork() throws InterruptedException {
        return writer.isUnmarked() ? queue.poll(MARK_WHEN_IDLE_MS, TimeUnit.MILLISECONDS) : queue.take();
    }

    private static void complete(Submission submission) {
        try {
            submission.done().run();
        } catch (RuntimeException e) {
            LOG.error("A write could not be handed back", e);
        }
    }
}
