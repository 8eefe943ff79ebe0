package io.sluice.cluster.bus;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.cluster.NodeProtocol;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.eventbus.DeliveryOptions;
import io.vertx.core.eventbus.ReplyException;
import io.vertx.core.eventbus.ReplyFailure;
import java.io.IOException;
import java.util.function.BiFunction;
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
    static final String ID_HEADER = "call";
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
                .addHeader(VERSION_HEADER, Integer.toString(NodeProtocol.VERSION))
                .setSendTimeout(timeoutMs.applyAsLong(request));
        return encode(request, context, isOrdered)
                .compose(json -> context.owner().eventBus().<Buffer>request(target.address(), json, options))
                .recover(failure -> Future.failedFuture(explain(failure, target)))
                .compose(reply -> context.executeBlocking(
                        () -> NodeProtocol.readLeniently(reply.body().getBytes(), responseType), false));
    }

    Future<Buffer> answerJson(S service, Buffer json, Context context) {
        return context.executeBlocking(() -> NodeProtocol.readStrictly(json.getBytes(), requestType), isOrdered)
                .compose(request -> answer(service, request))
                .compose(response -> encode(response, context, false));
    }

    private static Future<Buffer> encode(Object value, Context context, boolean inOrder) {
        return context.executeBlocking(() -> Buffer.buffer(NodeProtocol.write(value)), inOrder);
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
