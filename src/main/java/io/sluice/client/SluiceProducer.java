package io.sluice.client;

import io.sluice.client.internal.Engine;
import io.sluice.client.internal.Namespace;
import io.sluice.client.internal.Services;
import io.sluice.client.internal.loop.Callers;
import io.sluice.client.internal.produce.Dispatcher;
import io.sluice.client.internal.produce.ProducerSettings;
import io.sluice.client.internal.request.ReplyRequest;
import io.sluice.client.internal.retry.RecallRequest;
import io.sluice.client.internal.trace.Tracing;
import io.sluice.client.spi.ClientTracer;
import io.sluice.model.ErrorCode;
import io.sluice.model.Limits;
import io.sluice.model.Message;
import io.sluice.model.Receipt;
import io.sluice.model.SendFailure;
import io.sluice.model.SluiceException;
import io.sluice.wire.call.Recall;
import io.smallrye.common.annotation.CheckReturnValue;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Flow;
import java.util.function.Function;

/**
 * An idempotent producer, for any topic: it retries by itself, and never stores a message twice. Sends that one thread
 * subscribes to are stored in that order within each queue, so there is no need to wait for one before the next.
 */
public final class SluiceProducer {
    private final Dispatcher dispatcher;
    private final ProducerSettings settings;
    private final Services services;

    SluiceProducer(Engine engine, ProducerSettings settings) {
        this.dispatcher = engine.dispatcher(settings);
        this.settings = settings;
        this.services = engine.services();
    }

    /**
     * Sends the message once for each subscription, creating its topic if need be and if the brokers allow it. It fails
     * only with a {@link SendFailure}, which says whether the message may have been stored. Cancelling does not
     * withdraw the message.
     */
    @CheckReturnValue
    public Uni<Receipt> send(Message message) {
        return send(message, services.tracing().caller(), true);
    }

    /**
     * Sends a stream of messages as fast as the brokers take them, and emits their receipts in the same order. It asks
     * for messages only while the producer's buffer has room, on the subscriber's Vert.x context or else on the
     * client's event loop, so their source must not block.
     *
     * <p>It ends with the {@link SendFailure} of the first message that fails, after the receipts of all before it.
     * Those after it that it had taken may be stored. If the source fails, the messages that it gave are sent first.
     */
    @CheckReturnValue
    public Multi<Receipt> sendAll(Flow.Publisher<Message> messages) {
        Objects.requireNonNull(messages, "messages");
        Tracing tracing = services.tracing();
        ClientTracer.Caller atCall = tracing.caller();
        return dispatcher.sendAll(messages, () -> {
            // A message that its source emits in a trace belongs to that one.
            ClientTracer.Caller ofStream = atCall.or(tracing.caller());
            return message -> send(message, tracing.caller().or(ofStream), true);
        });
    }

    /**
     * Sends the message and blocks until it is stored, for scripts and tests.
     *
     * @throws SendFailure also if the thread is interrupted, with the outcome unknown and the interrupt still set
     * @throws IllegalStateException on an event loop
     */
    public Receipt sendAndAwait(Message message) {
        Callers.checkMayBlock("sendAndAwait()", "send()");
        try {
            return send(message, services.tracing().caller(), false)
                    .subscribeAsCompletionStage()
                    .get();
        } catch (ExecutionException e) {
            throw SluiceException.from(Objects.requireNonNullElse(e.getCause(), e));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw SendFailure.unknown(ErrorCode.TIMED_OUT, "The thread was interrupted while it waited for the send.");
        }
    }

    /**
     * Has a delayed message dropped when it comes due. It fails with {@code TOO_LATE} if that time has come, by the
     * broker's clock. After any other failure the message may or may not be delivered.
     *
     * @throws SluiceException if the receipt has no {@link Receipt#dueAt}
     */
    @CheckReturnValue
    public Uni<Void> recall(Receipt receipt) {
        Instant dueAt = receipt.dueAt();
        if (dueAt == null) {
            throw ErrorCode.INVALID_REQUEST.exception(
                    "The message " + receipt.messageId() + " is not a delayed one that can be recalled.");
        }
        Recall request =
                new Recall(services.namespace().topic(receipt.topic()), receipt.messageId(), dueAt.toEpochMilli());
        return services.executor()
                .run(() -> new RecallRequest(services.links(), receipt.broker(), request), settings.sendTimeoutMs())
                .invoke(() -> services.tracing().onRecalled(request.topic(), request.messageId()));
    }

    /**
     * Sends the message, and waits for a consumer's first {@link #reply}, which is given with the request's topic. It
     * fails with a {@link SendFailure} if the send does, and otherwise with {@code TIMED_OUT}. A request that has timed
     * out is not withdrawn, so it may still be handled.
     *
     * @param timeout for the send and the reply together; 1 ms to 10 minutes
     */
    @CheckReturnValue
    public Uni<Message> request(Message message, Duration timeout) {
        long timeoutMs = Preconditions.millis("timeout", timeout, 1, Limits.MAX_SEND_TIMEOUT_MS);
        services.namespace().topic(message.topic()); // so that a name which is too long throws at the call
        ClientTracer.Caller caller = services.tracing().caller();
        Function<Message, Uni<Receipt>> send = marked -> send(marked, caller, true);
        return services.executor().run(() -> services.requests().newRequest(message, timeoutMs, send), timeoutMs);
    }

    /**
     * Answers a request, from either kind of client. A reply is not stored: this completes when it is on its way to the
     * requester, and fails with {@code NO_SUCH_CLIENT} if that is not connected.
     *
     * @throws SluiceException if the delivery is not a request
     */
    @CheckReturnValue
    public Uni<Void> reply(Delivery request, byte[] body) {
        ReplyRequest reply =
                new ReplyRequest(services.links(), request.broker(), request.id(), request.properties(), body);
        return services.executor().run(() -> reply, settings.sendTimeoutMs());
    }

    /**
     * Registers a checker for a producer group on every broker, and returns a producer of its transactions. Any of the
     * group's producers may be asked about any of its transactions, so the checker must go by what is stored.
     *
     * @param checker runs on the caller's Vert.x context, or else on the client's event loop, and must not block. A
     *     failure, or no result within 30 s, counts as {@code UNKNOWN}.
     * @throws SluiceException {@code IN_USE}, if this client answers for that group already
     */
    public TransactionalProducer transactions(String group, Function<TransactionCheck, Uni<Verdict>> checker) {
        return new TransactionalProducer(
                services, settings, services.namespace().group(group), Objects.requireNonNull(checker, "checker"));
    }

    private Uni<Receipt> send(Message message, ClientTracer.Caller caller, boolean onCallerContext) {
        Objects.requireNonNull(message, "message");
        Namespace namespace = services.namespace();
        boolean hasPrefix = !namespace.prefix().isEmpty();
        Uni<Receipt> sent = services.tracing()
                .sending(
                        caller,
                        hasPrefix ? namespace.apply(message) : message,
                        "",
                        traced -> dispatcher.send(traced, onCallerContext),
                        Receipt::messageId);
        return hasPrefix ? sent.map(namespace::strip) : sent;
    }
}
