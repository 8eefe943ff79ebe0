package io.sluice.broker.write;

import io.sluice.store.Store;
import io.sluice.store.log.Write;
import io.vertx.core.Context;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * One event loop's way to the writer. All that the loop read in one turn crosses in one hand-off and comes back in one,
 * so the cost of waking a thread is shared by the whole turn. It belongs to that loop.
 */
public final class LogPort {
    private static final long UNHURRIED_WITHIN_MS = 100;

    /** A reader gets a queue's batches with one system call if they are neighbours in the log. The sort is stable. */
    private static final Comparator<Write> BY_QUEUE = Comparator.comparing(write -> ((Write.Append) write).queue());

    private final Store store;
    private final Context context;
    private List<Write> writes = new ArrayList<>();
    private List<Runnable> callbacks = new ArrayList<>();
    private boolean flushScheduled;
    private boolean timerSet;

    LogPort(Store store, Context context) {
        this.store = store;
        this.context = context;
    }

    /**
     * Writes go in the order in which they are added, except that appends to different queues may pass one another. One
     * that is not urgent waits a little for company.
     */
    void add(Write write, boolean urgent, Runnable done) {
        writes.add(write);
        callbacks.add(done);
        if (urgent && !flushScheduled) {
            flushScheduled = true;
            context.runOnContext(turnEnded -> {
                flushScheduled = false;
                flush();
            });
        } else if (!urgent && !timerSet) {
            timerSet = true;
            context.owner().setTimer(UNHURRIED_WITHIN_MS, timer -> {
                timerSet = false;
                flush();
            });
        }
    }

    /** From any thread. Completes when all that the loop has accepted so far has had its outcome. */
    CompletableFuture<Void> barrier() {
        CompletableFuture<Void> passed = new CompletableFuture<>();
        context.runOnContext(turn -> add(new Write.Barrier(), true, () -> passed.complete(null)));
        return passed;
    }

    public void flush() {
        if (writes.isEmpty()) {
            return;
        }
        if (writes.size() > 2 && writes.stream().allMatch(Write.Append.class::isInstance)) {
            writes.sort(BY_QUEUE);
        }
        List<Runnable> submitted = callbacks;
        store.submit(writes, () -> context.runOnContext(back -> submitted.forEach(Runnable::run)));
        writes = new ArrayList<>();
        callbacks = new ArrayList<>();
    }
}
