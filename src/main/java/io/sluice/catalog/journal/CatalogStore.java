package io.sluice.catalog.journal;

import io.sluice.catalog.Catalog;
import io.sluice.catalog.Change;
import io.sluice.catalog.command.Command;
import io.sluice.catalog.command.Transition;
import io.sluice.model.SluiceException;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** A node's access to the catalog, whether it is standalone or in a cluster. Thread-safe. */
public interface CatalogStore {
    /** Is told of each change, one at a time and never on an event loop, before the command that made it completes. */
    interface Follower {
        /**
         * Comes before {@link CatalogStore#current} shows the change, which is before any {@link #onChange}. It is for
         * what a reader of the catalog looks at next, and only writes to memory.
         */
        default void prepare(Catalog after, Change change) {}

        /** After a long absence, one change stands for all that were missed. */
        void onChange(Catalog after, Change change);
    }

    /** This node's copy. It never blocks. */
    Catalog current();

    /** Makes a follower from the catalog as it is, and tells it of every change from there. It may block. */
    <F extends Follower> F follow(Function<Catalog, F> begin);

    /** It may block. */
    void unfollow(Follower follower);

    /** Completes once this node's copy shows the command's outcome, or fails with a {@code SluiceException}. */
    CompletableFuture<Catalog> submit(Command command);

    /** Logs and counts a command that this node has refused without submitting it. */
    default void noteRefusal(Command command, SluiceException refusal) {
        CommandLog.UNSUBMITTED.refused(Transition.Refused.of(refusal), command.context());
    }

    /** As {@link #submit(Command)}, with the result on a Vert.x context. */
    default Future<Catalog> submit(Command command, Context context) {
        return Future.fromCompletionStage(submit(command), context);
    }
}
