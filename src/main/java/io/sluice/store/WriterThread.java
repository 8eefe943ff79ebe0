package io.sluice.store;

import io.sluice.model.ErrorCode;
import io.sluice.model.SendFailure;
import io.sluice.store.log.LogWriter;
import io.sluice.store.log.Write;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The thread that runs the {@link LogWriter}. It takes all queued writes as one group commit, and never waits for a
 * group to fill. A second thread waits for a large group's sync and replicas, while this one writes the next. The queue
 * has no bound of its own, because submitters limit their bytes in flight.
 */
final class WriterThread {
    private static final Logger LOG = LoggerFactory.getLogger(WriterThread.class);
    private static final long MARK_WHEN_IDLE_MS = 20;

    private static final class Submission {
        final List<? extends Write> writes;
        final Runnable done;

        /** It is done once the writer has settled this many groups. */
        long groups;

        Submission(List<? extends Write> writes, Runnable done) {
            this.writes = writes;
            this.done = done;
        }
    }

    private final Submission stop = new Submission(List.of(), () -> {});
    private final BlockingQueue<Submission> queue = new LinkedBlockingQueue<>();
    private final Queue<Submission> taken = new ArrayDeque<>();
    private final LogWriter writer;
    private final Runnable afterCommit;
    private final Thread thread = new Thread(this::run, "sluice-writer");
    private final Repeater committer;
    private boolean stopping;
    private boolean hasTakenStop;

    WriterThread(LogWriter writer, Runnable afterCommit) {
        this.writer = writer;
        this.afterCommit = afterCommit;
        this.committer = Repeater.every("sluice-commit", Duration.ofDays(1), this::awaitDurable);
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
        committer.stop();
    }

    private void run() {
        while (!hasTakenStop) {
            try {
                writeGroup();
            } catch (InterruptedException | RuntimeException | Error e) {
                writer.stop(e);
                SendFailure failure = SendFailure.unknown(ErrorCode.STORE_FAILED, "the broker's writer failed: " + e);
                taken.forEach(submission -> submission.writes.forEach(write -> write.fail(failure)));
            }
            completeSettled();
            afterCommit.run();
        }
    }

    private void writeGroup() throws InterruptedException {
        Submission next = awaitWork();
        if (next == null) {
            writer.mark();
        }
        writer.applyDurable();
        completeSettled();
        while (next != null) {
            taken.add(next);
            hasTakenStop |= next == stop;
            boolean hasFilledGroup = add(next.writes);
            next.groups = writer.begunGroups();
            next = hasFilledGroup ? null : queue.poll();
        }
        // Its wake-up may have been among those just taken.
        writer.applyDurable();
        if (hasTakenStop) {
            writer.commit();
        } else {
            advance();
        }
    }

    /** One submission can fill several groups. Each moves on at once, so that its buffer need not grow. */
    private boolean add(List<? extends Write> writes) {
        boolean hasFilledGroup = false;
        for (Write write : writes) {
            if (writer.isGroupFull()) {
                advance();
                hasFilledGroup = true;
            }
            writer.add(write);
        }
        return hasFilledGroup || writer.isGroupFull();
    }

    private void advance() {
        if (writer.advance()) {
            committer.nudge();
        }
    }

    /** In their order, which makes any write a barrier. */
    private void completeSettled() {
        while (!taken.isEmpty() && taken.element().groups <= writer.settledGroups()) {
            complete(taken.remove());
        }
    }

    /** On the second thread. */
    private void awaitDurable() {
        writer.awaitDurable();
        queue.add(new Submission(List.of(), () -> {}));
    }

    private @Nullable Submission awaitWork() throws InterruptedException {
        return writer.isUnmarked() ? queue.poll(MARK_WHEN_IDLE_MS, TimeUnit.MILLISECONDS) : queue.take();
    }

    private static void complete(Submission submission) {
        try {
            submission.done.run();
        } catch (RuntimeException e) {
            LOG.error("A write could not be handed back", e);
        }
    }
}
