package io.sluice.cluster.bus;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.cluster.NodeProtocol;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.eventbus.DeliveryOptions;
import io.vertx.core.eventbus.Message;
import io.vertx.core.eventbus.ReplyException;
import io.vertx.core.eventbus.ReplyFailure;
import java.io.IOException;
import java.util.concurrent.Callable;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;

/**
 * One kind of call to a node or a broker, which a {@link CallVerticle} answers. Requests and responses follow the rules
 * of {@link NodeProtocol}. They can be megabytes long, so they are encoded and decoded on a worker.
 *
 * @param id names the call on the wire, and never changes
 * @param timeoutMs how long another node waits for the response to a request
 * @param handler answers a request with the service {@code S} of the node that receives it
 * @param isOrdered whether it is handled in the order in which one context sent it and other such calls
 */
public record NodeCall<S, Q, A>(
        String id,
        Class<Q> requestType,
        Class<A> responseType,
        ToLongFunction<Q> timeoutMs,
        BiFunction<S, Q, Future<A>> handler,
        boolean isOrdered) {
    private static final long PROBE_AFTER_MS = 100;

    static final String ID_HEADER = "call";
    static final String TARGET_HEADER = "target";
    static final String VERSION_HEADER = "version";

    public NodeCall(
            String id,
            Class<Q> requestType,
            Class<A> responseType,
            ToLongFunction<Q> timeoutMs,
            BiFunction<S, Q, Future<A>> handler) {
        this(id, requestType, responseType, timeoutMs, handler, false);
    }

    /** Answers in this process. A failure comes in the future, and is never thrown. */
    public Future<A> answer(S service, Q request) {
        return Future.succeededFuture(request).compose(same -> handler.apply(service, same));
    }

    /** Completes on the context. */
    public Future<A> send(BusAddress target, Q request, Context context) {
        DeliveryOptions options = new DeliveryOptions()
                .addHeader(ID_HEADER, id)
                .addHeader(TARGET_HEADER, target.target())
                .addHeader(VERSION_HEADER, Integer.toString(NodeProtocol.VERSION))
                .setSendTimeout(timeoutMs.applyAsLong(request));
        return onWorker(
                        () -> Buffer.buffer(NodeProtocol.write(request)),
                        json -> request(target, json, options, context.owner()),
                        context)
                .recover(failure -> Future.failedFuture(explain(failure, target)))
                .compose(reply -> context.executeBlocking(
                        () -> NodeProtocol.readLeniently(reply.body().getBytes(), responseType), false));
    }

    Future<Buffer> answerJson(Supplier<S> service, Buffer json, Context context) {
        return onWorker(
                        () -> NodeProtocol.readStrictly(json.getBytes(), requestType),
                        request -> answer(service.get(), request),
                        context)
                .compose(response -> context.executeBlocking(() -> Buffer.buffer(NodeProtocol.write(response)), false));
    }

    /**
     * Vert.x lets a request wait for its timeout even if the node refuses the connection. A plain message does fail
     * then, so one follows a request that is not answered at once.
     */
    private static Future<Message<Buffer>> request(
            BusAddress target, Buffer json, DeliveryOptions options, Vertx vertx) {
        Promise<Message<Buffer>> answer = Promise.promise();
        long probe = vertx.setTimer(
                PROBE_AFTER_MS,
                slow -> vertx.eventBus().sender(target.unheard()).write(null).onFailure(failure -> {
                    if (!(failure instanceof ReplyException)) { // which only says that nobody listens, on this node
                        answer.tryFail(failure);
                    }
                }));
        vertx.eventBus()
                .<Buffer>request(target.address(), json, options)
                .onComplete(answer::tryComplete, answer::tryFail);
        return answer.future().andThen(done -> vertx.cancelTimer(probe));
    }

    /**
     * The worker itself queues {@code then} on the context. If that were chained to the worker's future, it would run
     * at once for a job that had finished already, ahead of those of earlier calls.
     */
    private <T, R> Future<R> onWorker(Callable<T> job, Function<T, Future<R>> then, Context context) {
        Promise<T> done = Promise.promise();
        Future<R> result = done.future().compose(then);
        Callable<T> queueing = () -> {
            T value = job.call();
            context.runOnContext(turn -> done.complete(value));
            return value;
        };
        context.executeBlocking(queueing, isOrdered).onFailure(done::fail);
        return result;
    }

    private static SluiceException explain(Throwable failure, BusAddress target) {
        if (!(failure instanceof ReplyException reply) || reply.failureType() != ReplyFailure.RECIPIENT_FAILURE) {
            return target.unanswered(failure);
        }
        String json = String.valueOf(reply.getMessage());
        try {
            return NodeProtocol.readLeniently(json.getBytes(UTF_8), CallFailure.class)
                    .toException();
        } catch (IOException e) {
            // A newer node may have an error code that this one does not.
            return ErrorCode.INTERNAL.exception("The " + target.label() + " failed: " + json, e);
        }
    }
}
