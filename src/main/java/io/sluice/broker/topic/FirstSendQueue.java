package io.sluice.broker.topic;

import io.sluice.broker.api.CallerContext;
import io.sluice.broker.fetch.Turns;
import io.sluice.catalog.command.CreateOnFirstSend;
import io.sluice.catalog.journal.CatalogStore;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.vertx.core.Context;
import io.vertx.core.Future;

/**
 * One connection's requests to create a topic for a send, where their order does not matter. The connection is read on
 * while they wait, so that a refusal need not wait behind them.
 */
final class FirstSendQueue {
    /** Enough to hide the round trip to a cluster's leader, and few enough that other commands get their turn. */
    private static final int MAX_SUBMITTED = 8;

    private final CatalogStore catalog;
    private final Context context;
    private final PendingFirstSends pending;
    private final CallerContext caller;
    private final Turns turns;

    FirstSendQueue(CatalogStore catalog, PendingFirstSends pending, CallerContext caller) {
        this.catalog = catalog;
        this.context = caller.context();
        this.pending = pending;
        this.caller = caller;
        this.turns = new Turns(() -> MAX_SUBMITTED);
    }

    /** Completes once this broker has the topic. */
    Future<?> create(CreateOnFirstSend command) {
        boolean hasRoom;
        try {
            hasRoom = pending.enter(command);
        } catch (SluiceException refusal) {
            catalog.noteRefusal(command, refusal);
            return Future.failedFuture(refusal);
        }
        return hasRoom
                ? turns.take(() -> submit(command)).andThen(done -> pending.leave(command))
                : caller.holdUntil(catalog.submit(command, context));
    }

    private Future<?> submit(CreateOnFirstSend command) {
        return caller.isOpen()
                ? catalog.submit(command, context)
                : Future.failedFuture(ErrorCode.CLOSED.exception("The sender has gone."));
    }
}
