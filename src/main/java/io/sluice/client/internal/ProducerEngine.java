package io.sluice.client.internal;

import io.sluice.client.Delivery;
import io.sluice.client.TransactionCheck;
import io.sluice.client.Verdict;
import io.sluice.client.internal.produce.Dispatcher;
import io.sluice.client.internal.produce.ProducerSettings;
import io.sluice.client.internal.request.Replying;
import io.sluice.client.internal.retry.RecallRequest;
import io.sluice.client.internal.retry.RetryableRequest;
import io.sluice.client.internal.trace.Tracing;
import io.sluice.client.internal.transaction.Deciding;
import io.sluice.client.internal.transaction.Pending;
import io.sluice.client.internal.transaction.Preparing;
import io.sluice.model.ErrorCode;
import io.sluice.model.Message;
import io.sluice.model.Receipt;
import io.sluice.model.SluiceException;
import io.sluice.wire.call.Decided;
import io.sluice.wire.call.Recall;
import io.smallrye.mutiny.Uni;
import java.time.Instant;
import java.util.function.Function;
import java.util.function.Supplier;

/** All that a producer with these settings can do. Any thread may call it. */
public final class ProducerEngine {
    private final Dispatcher dispatcher;
    private final ProducerSettings settings;
    private final Services services;
    private final Namespace namespace;
    private final Tracing tracing;

    ProducerEngine(Dispatcher dispatcher, ProducerSettings settings, Services services) {
        this.dispatcher = dispatcher;
        this.settings = settings;
        this.services = services;
        this.namespace = services.namespace();
        this.tracing = services.tracing();
    }

    /** As {@link Dispatcher#send}. */
    public Uni<Receipt> send(Message message, boolean onCallerContext) {
        return namespace.equals(Namespace.NONE)
                ? sendAsItIs(message, onCallerContext)
                : sendAsItIs(inNamespace(message), onCallerContext).map(namespace::strip);
    }

    public Uni<Void> recall(Receipt receipt) {
        Instant dueAt = receipt.dueAt();
        if (dueAt == null) {
            throw new SluiceException(
                    ErrorCode.INVALID_REQUEST,
                    "The message " + receipt.messageId() + " is not a delayed one that can be recalled.");
        }
        Recall request = new Recall(namespace.topic(receipt.topic()), receipt.messageId(), dueAt.toEpochMilli());
        return run(() -> new RecallRequest(services.links(), receipt.broker(), request))
                .invoke(() -> tracing.onRecalled(request.topic(), request.messageId()));
    }

    public Uni<Message> request(Message message, long timeoutMs) {
        namespace.topic(message.topic()); // so that a name which is too long throws at the call
        return services.errands()
                .run(() -> services.requests().newRequest(message, timeoutMs, marked -> send(marked, true)), timeoutMs);
    }

    public Uni<Void> reply(Delivery request, byte[] body) {
        Replying replying = new Replying(services.links(), request, body);
        return run(() -> replying);
    }

    /** Returns what ends it. */
    public Runnable answerChecks(String group, Function<TransactionCheck, Uni<Verdict>> checker) {
        return services.checkers()
                .add(
                        namespace.group(group),
                        check -> checker.apply(new TransactionCheck(
                                check.messageId(),
                                check.message()
                                        .topic(namespace.strip(check.message().topic())),
                                check.number())));
    }

    public Uni<Pending> prepare(String group, Message message) {
        String named = namespace.group(group);
        return tracing.sending(
                inNamespace(message),
                named,
                marked -> run(() -> new Preparing(services.links(), services.placer(), settings, named, marked)),
                Pending::messageId);
    }

    public Uni<Receipt> commit(Pending pending) {
        return decide(pending, true)
                .map(decided -> new Receipt(
                        pending.messageId(),
                        namespace.strip(pending.topic()),
                        pending.broker(),
                        decided.queue(),
                        decided.offset()));
    }

    public Uni<Void> rollBack(Pending pending) {
        return decide(pending, false).replaceWithVoid();
    }

    private Uni<Receipt> sendAsItIs(Message message, boolean onCallerContext) {
        return tracing.sending(message, "", marked -> dispatcher.send(marked, onCallerContext), Receipt::messageId);
    }

    private Uni<Decided> decide(Pending pending, boolean commit) {
        return Uni.createFrom()
                .deferred(() -> run(() -> new Deciding(services.links(), pending, commit))
                        .invoke(tracing.deciding(pending, commit, false)));
    }

    private Message inNamespace(Message message) {
        return message.topic(namespace.topic(message.topic()));
    }

    private <T> Uni<T> run(Supplier<RetryableRequest<T>> errand) {
        return services.errands().run(errand, settings.sendTimeoutMs());
    }
}
