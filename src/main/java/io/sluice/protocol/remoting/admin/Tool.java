package io.sluice.protocol.remoting.admin;

import io.sluice.broker.api.Client;
import io.sluice.catalog.RequestContext;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.model.Text;
import io.sluice.wire.frame.Connection;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;

/** Whoever sends an admin request: how the audit log names it, and how its lists are worked off. */
final class Tool {
    static final String ACTOR = "mqadmin";

    private static final int MAX_LIST = 10_000;

    private Tool() {}

    /** Runs the step for each item of a request's list. It stops at the first that fails, and says which that was. */
    static <T> Future<?> inTurn(List<T> items, Function<T, String> name, Function<T, Future<?>> step) {
        if (items.isEmpty() || items.size() > MAX_LIST) {
            throw ErrorCode.INVALID_REQUEST.exception("A list must have from 1 to " + MAX_LIST + " entries.");
        }
        Promise<Void> done = Promise.promise();
        runNext(items.iterator(), name, step, done);
        return done.future();
    }

    private static <T> void runNext(
            Iterator<T> rest, Function<T, String> name, Function<T, Future<?>> step, Promise<Void> done) {
        if (!rest.hasNext()) {
            done.complete();
            return;
        }
        T item = rest.next();
        Context context = Vertx.currentContext();
        Future.succeededFuture(item)
                .compose(same -> step.apply(same).mapEmpty())
                // On a later turn, or steps that complete at once would nest until the stack overflows.
                .onSuccess(stepped -> context.runOnContext(turn -> runNext(rest, name, step, done)))
                .onFailure(failure -> done.fail(SluiceException.from(failure)
                        .code()
                        .exception("Stopped at %s, with those before it done. %s"
                                .formatted(Text.quote(name.apply(item)), failure.getMessage()))));
    }

    static RequestContext causedBy(Connection connection) {
        return RequestContext.now(
                RequestContext.actor(connection.user(), ACTOR),
                Client.addressOf(connection.remoteAddress()).toString());
    }
}
