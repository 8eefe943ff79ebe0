package io.sluice.broker.api;

import io.sluice.model.ErrorCode;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;

/** What an operator can ask of the consumers of one client. Call it on its event loop. */
public interface ConsumerInspector {
    /** Under the 5 s for which RocketMQ's tools wait, so that they can still be told why. */
    long REPORT_WITHIN_MS = 4000;

    Context context();

    /** The client's answer, which is failed with {@code TIMED_OUT} if it is late. */
    default <T> Future<T> awaitAnswer(Promise<T> answer, long withinMs) {
        Vertx vertx = context().owner();
        long timer = vertx.setTimer(
                withinMs,
                late -> answer.tryFail(
                        ErrorCode.TIMED_OUT.exception("The client did not answer within " + withinMs + " ms.")));
        return answer.future().andThen(done -> vertx.cancelTimer(timer));
    }

    Future<ConsumerReport> report(String group, boolean withThreads);

    /** Runs the consumer's handler on the message. No offset moves. It throws if the client may not read the topic. */
    Future<DirectDelivery> deliver(String group, String topic, QueuedMessage message);
}
