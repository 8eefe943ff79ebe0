package io.sluice.cluster.bus;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.cluster.IncompatibleNodeException;
import io.sluice.cluster.NodeProtocol;
import io.sluice.model.ErrorCode;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.eventbus.Message;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.Collectors;

/** Answers the {@link NodeCall}s at one address. The callers' HTTP budgets bound how many are in flight. */
public final class CallVerticle<S> extends VerticleBase {
    private final String address;
    private final Map<String, NodeCall<S, ?, ?>> calls;
    private final BiFunction<String, Context, S> services;

    /** {@code services} gives the one for a call's {@link BusAddress#target}, on this verticle's context, or throws. */
    public CallVerticle(String address, List<NodeCall<S, ?, ?>> calls, BiFunction<String, Context, S> services) {
        this.address = address;
        this.calls = calls.stream().collect(Collectors.toUnmodifiableMap(NodeCall::id, call -> call));
        this.services = services;
    }

    @Override
    public Future<?> start() {

        return vertx.eventBus()
                .<Buffer>consumer(
                        address,
                        message -> answer(message).onComplete(message::reply, failure -> fail(message, failure)))
                .completion();
    }

    private Future<Buffer> answer(Message<Buffer> message) {
        try {
            String version = message.headers().get(NodeCall.VERSION_HEADER);
            NodeProtocol.checkVersion(version == null ? 0 : Integer.parseInt(version));
            String id = String.valueOf(message.headers().get(NodeCall.ID_HEADER));
            NodeCall<S, ?, ?> call = calls.get(id);
            if (call == null) {
                throw IncompatibleNodeException.unknown("call", id);
            }
            String target = String.valueOf(message.headers().get(NodeCall.TARGET_HEADER));
            return call.answerJson(() -> services.apply(target, context), message.body(), context);
        } catch (IncompatibleNodeException | NumberFormatException e) {
            return Future.failedFuture(e);
        }
    }

    private void fail(Message<Buffer> message, Throwable failure) {
        String target = message.headers().get(NodeCall.TARGET_HEADER);
        String who = target == null || target.isEmpty() ? "The node" : "The broker " + target;
        Throwable refusal = failure instanceof IncompatibleNodeException
                ? ErrorCode.UNSUPPORTED.exception(who + " refused a call. " + failure.getMessage())
                : failure;
        message.fail(0, new String(NodeProtocol.write(CallFailure.of(refusal)), UTF_8));
    }
}
