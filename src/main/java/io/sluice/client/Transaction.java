package io.sluice.client;

import io.sluice.client.internal.ProducerEngine;
import io.sluice.client.internal.transaction.Pending;
import io.sluice.model.Receipt;
import io.sluice.model.SendFailure;
import io.smallrye.common.annotation.CheckReturnValue;
import io.smallrye.mutiny.Uni;

/**
 * A message that a broker has stored, and that no consumer sees until it is committed. The first verdict counts, be it
 * from here, from a check or from an operator. Giving the same one again changes nothing.
 */
public final class Transaction {
    private final ProducerEngine producer;
    private final Pending pending;

    Transaction(ProducerEngine producer, Pending pending) {
        this.producer = producer;
        this.pending = pending;
    }

    /** The id that consumers and checks will see. */
    public String messageId() {
        return pending.messageId();
    }

    /**
     * Puts the message in its queue. It fails only with a {@link SendFailure}: {@code TOO_LATE} if the transaction has
     * been rolled back, and otherwise with the outcome unknown, which leaves the verdict to a check.
     */
    @CheckReturnValue
    public Uni<Receipt> commit() {
        return producer.commit(pending);
    }

    /** Drops the message. It fails with {@code TOO_LATE} if the transaction has been committed. */
    @CheckReturnValue
    public Uni<Void> rollBack() {
        return producer.rollBack(pending);
    }
}
