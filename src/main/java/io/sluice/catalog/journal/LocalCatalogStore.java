package io.sluice.catalog.journal;

import io.sluice.catalog.Catalog;
import io.sluice.catalog.Change;
import io.sluice.catalog.command.Command;
import io.sluice.catalog.command.Transition;
import io.sluice.model.ErrorCode;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** Evaluates commands and commits their changes on one thread, on a standalone node or on a cluster's leader. */
public final class LocalCatalogStore implements CatalogStore, AutoCloseable {

    private final LocalJournal copy;
    private final Journal journal;
    private final CommandLog log = new CommandLog();

    private final CommandQueue queue = new CommandQueue("sluice-catalog", 1);

    /** What is committed to the journal must appear in the copy. On a standalone node they are the same. */
    public LocalCatalogStore(LocalJournal copy, Journal journal) {
        this.copy = copy;
        this.journal = journal;
    }

    @Override
    public Catalog current() {
        return copy.catalog();
    }

    @Override
    public <F extends Follower> F follow(Function<Catalog, F> begin) {
        return copy.follow(begin);
    }

    @Override
    public void unfollow(Follower follower) {
        copy.unfollow(follower);
    }

    @Override
    public CompletableFuture<Catalog> submit(Command command) {
        return queue.run(() -> run(command));
    }

    /** Finishes the commands that are waiting. */
    @Override
    public void close() {
        queue.finish();
    }

    private Catalog run(Command command) {
        Transition transition = command.applyTo(current());
        if (transition instanceof Transition.Refused refused) {
            log.refused(refused, command.context());
            throw refused.toException();
        }
        if (transition instanceof Transition.Applied applied) {
            commit(applied.change(), command);
            if (applied.refusal() != null) {
                throw applied.refusal().toException();
            }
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
            log.refused(failure, command.context());
            throw failure.toException();
        }
        log.applied(change.audit());
    }
}
