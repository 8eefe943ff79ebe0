package io.sluice.broker.reply;

import io.sluice.broker.api.PassedReply;
import io.sluice.broker.client.Directory;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.List;
import java.util.function.Consumer;

/** A client that waits for replies. {@code receiver} runs on its event loop. */
public record Requester(Context context, Consumer<PassedReply> receiver) {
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
            newest.receiver.accept(reply);
        });
        return done.future();
    }
}
