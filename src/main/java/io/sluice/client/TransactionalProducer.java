package io.sluice.client;

import io.sluice.client.internal.ProducerEngine;
import io.sluice.model.Message;
import io.sluice.model.SendFailure;
import io.smallrye.common.annotation.CheckReturnValue;
import io.smallrye.mutiny.Uni;
import java.util.Objects;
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
    private final ProducerEngine producer;
    private final String group;
    private final Runnable stopAnswering;

    TransactionalProducer(ProducerEngine producer, String group, Function<TransactionCheck, Uni<Verdict>> checker) {
        this.producer = producer;
        this.group = group;
        this.stopAnswering = producer.answerChecks(group, checker);
    }

    /**
     * Stores the message without delivering it, once for each subscription. It fails only with a {@link SendFailure}.
     * The work must not be done then: if the message is stored all the same, a check rolls it back.
     */
    @CheckReturnValue
    public Uni<Transaction> prepare(Message message) {
        return producer.prepare(group, Objects.requireNonNull(message, "message"))
                .map(pending -> new Transaction(producer, pending));
    }

    /** Stops answering the group's checks. Closing the client does so too. */
    @Override
    public void close() {
        stopAnswering.run();
    }
}
