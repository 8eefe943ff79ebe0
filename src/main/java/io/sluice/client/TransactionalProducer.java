package io.sluice.client;

import io.sluice.client.internal.Services;
import io.sluice.client.internal.produce.PreparedMessage;
import io.sluice.client.internal.produce.ProducerSettings;
import io.sluice.client.internal.transaction.PrepareRequest;
import io.sluice.model.Message;
import io.sluice.model.SendFailure;
import io.smallrye.common.annotation.CheckReturnValue;
import io.smallrye.mutiny.Uni;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;

/**
 * Sends messages that are delivered only if some work of the application's succeeds, even if it dies in between.
 *
 * <pre>{@code
 * TransactionalProducer checkout = client.producer()
 *         .transactions("checkout", check -> orders.verdictOn(check.message().key()));
 *
 * checkout.prepare(Message.to("orders").key(order.id()).body(json))
 *         .call(() -> orders.insert(order))
 *         .chain(Transaction::commit);
 * }</pre>
 */
public final class TransactionalProducer implements AutoCloseable {
    private final Services services;
    private final ProducerSettings settings;
    private final String group;
    private final Runnable stopAnswering;

    TransactionalProducer(
            Services services,
            ProducerSettings settings,
            String group,
            Function<TransactionCheck, Uni<Verdict>> checker) {
        this.services = services;
        this.settings = settings;
        this.group = group;
        this.stopAnswering = services.checkers().add(group, (messageId, message, number) -> {
            Message shown = message.topic(services.namespace().strip(message.topic()));
            return checker.apply(new TransactionCheck(messageId, shown, number))
                    .map(verdict -> verdict == null || verdict == Verdict.UNKNOWN
                            ? Optional.empty()
                            : Optional.of(verdict == Verdict.COMMIT));
        });
    }

    /**
     * Stores the message without delivering it, once for each subscription. It fails only with a {@link SendFailure}.
     * The work must not be done then: if the message is stored all the same, a check rolls it back.
     */
    @CheckReturnValue
    public Uni<Transaction> prepare(Message message) {
        Message named = services.namespace().apply(Objects.requireNonNull(message, "message"));
        return services.tracing()
                .sending(services.tracing().caller(), named, group, this::store, PreparedMessage::messageId)
                .map(prepared -> new Transaction(services, prepared, settings.sendTimeoutMs()));
    }

    /** Stops answering the group's checks. Closing the client does so too. */
    @Override
    public void close() {
        stopAnswering.run();
    }

    private Uni<PreparedMessage> store(Message message) {
        return services.executor()
                .run(
                        () -> new PrepareRequest(
                                services.loop(), services.links(), services.router(), settings, group, message),
                        settings.sendTimeoutMs());
    }
}
