package io.sluice.catalog.journal;

import io.sluice.catalog.Catalog;
import io.sluice.catalog.Change;
import io.sluice.catalog.command.Command;
import io.sluice.catalog.command.Transition;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Evaluates commands and commits their changes, on one thread: a standalone node's keeper, and a leader's. */
public final class LocalKeeper implements CatalogKeeper, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(LocalKeeper.class);
    private static final int MAX_WAITING_COMMANDS = 10_000;

    private final Journal journal;
    private final CommandLog log = new CommandLog();

    private final ExecutorService thread = new ThreadPoolExecutor(
            1,
            1,
            0,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(MAX_WAITING_COMMANDS),
            task -> new Thread(task, "sluice-catalog"));

    public LocalKeeper(Journal journal) {
        this.journal = journal;
    }

    @Override
    public Catalog current() {
        return journal.catalog();
    }

    @Override
    public <F extends Follower> F follow(Function<Catalog, F> begin) {
        return journal.follow(begin);
    }

    @Override
    public CompletableFuture<Catalog> submit(Command command) {
        CompletableFuture<Catalog> result = new CompletableFuture<>();
        try {
            thread.execute(() -> {
                try {
                    result.complete(run(command));
                } catch (RuntimeException e) {
                    result.completeExceptionally(SluiceException.from(e));
                }
            });
        } catch (RejectedExecutionException e) {
            result.completeExceptionally(new SluiceException(
                    ErrorCode.UNAVAILABLE,
                    thread.isShutdown()
                            ? "The node is stopping."
                            : MAX_WAITING_COMMANDS + " changes to the catalog are already waiting."));
        }
        return result;
    }

    /** Finishes the commands that are waiting. */
    @Override
    public void close() {
        thread.shutdown();
        try {
            if (!thread.awaitTermination(1, TimeUnit.MINUTES)) {
                LOG.warn("The catalog is still being written after a minute");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private Catalog run(Command command) {
        Transition transition = command.applyTo(current());
        if (transition instanceof Transition.Refused refused) {
            log.refused(refused, command.cause());
            throw refused.toException();
        }
        if (transition instanceof Transition.Applied applied) {
            commit(applied.change(), command);
        }
        return current();
    }

    private void commit(Change change, Command command) {
        try {
            journal.commit(change);
        } catch (IOException e) {
            Transition.Refused failure = new Transition.Refused(
                    ErrorCode.WRITE_FAILED,
                    "The catalog could not be written (%s), so the change to '%s' may not have been made."
                            .formatted(e.getMessage(), change.audit().subject()));
            log.refused(failure, command.cause());
            throw failure.toException();
        }
        log.applied(change.audit());
    }
}
