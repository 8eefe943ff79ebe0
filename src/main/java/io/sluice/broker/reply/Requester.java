package io.sluice.broker.reply;

import io.sluice.broker.client.Directory;
import io.sluice.wire.frame.Connection;
import io.sluice.wire.frame.Frame;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.List;
import java.util.function.Function;

/** A connection that waits for replies. {@code framing} puts one in its protocol, on its event loop. */
public record Requester(Context context, Connection connection, Function<PassedReply, Frame> framing) {
    /** Gives the reply to the newest connection with that name, if any, and completes on the caller's context. */
    public static Future<PassedReply.Outcome> handOver(
            Directory<Requester> requesters, PassedReply reply, Context caller) {
        List<Requester> found = requesters.find(reply.to());
        if (found.isEmpty()) {
            return Future.succeededFuture(new PassedReply.Outcome(false));
        }
        Requester newest = found.get(found.size() - 1);
        Promise<PassedReply.Outcome> done = Promise.promise();
        newest.context.runOnContext(turn -> {
            caller.runOnContext(back -> done.complete(new PassedReply.Outcome(true)));
            newest.connection.send(newest.framing.apply(reply));
        });
        return done.future();
    }
}
