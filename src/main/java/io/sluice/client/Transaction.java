package io.sluice.client;

import io.sluice.client.internal.Services;
import io.sluice.client.internal.produce.PreparedMessage;
import io.sluice.client.internal.transaction.DecideRequest;
import io.sluice.model.Receipt;
import io.sluice.model.SendFailure;
import io.sluice.wire.call.Decided;
import io.smallrye.common.annotation.CheckReturnValue;
import io.smallrye.mutiny.Uni;

/**
 * A half message: a broker has stored it, but no consumer sees it until it is committed. The first outcome counts,
 * whether it comes from here, from a check or from an operator. Repeating that outcome changes nothing.
 */
public final class Transaction {
    private final Services services;
    private final PreparedMessage prepared;
    private final long timeoutMs;

    Transaction(Services services, PreparedMessage prepared, long timeoutMs) {
        this.services = services;
        this.prepared = prepared;
        this.timeoutMs = timeoutMs;
    }

    /** The id that consumers and checks will see. */
    public String messageId() {
        return prepared.messageId();
    }

    /**
     * Puts the message in its queue. It fails only with a {@link SendFailure}: {@code TOO_LATE} if the transaction has
     * been rolled back, and otherwise with the outcome unknown, so that a check decides.
     */
    @CheckReturnValue
    public Uni<Receipt> commit() {
        String topic = services.namespace().strip(prepared.topic());
        return decide(true)
                .map(decided -> new Receipt(messageId(), topic, prepared.broker(), decided.queue(), decided.offset()));
    }

    /** Drops the message. It fails with {@code TOO_LATE} if the transaction has been committed. */
    @CheckReturnValue
    public Uni<Void> rollBack() {
        return decide(false).replaceWithVoid();
    }

    private Uni<Decided> decide(boolean commit) {
        Uni<Decided> decided =
                services.executor().run(() -> new DecideRequest(services.links(), prepared, commit), timeoutMs);
        return Uni.createFrom().deferred(() -> decided.invoke(services.tracing().deciding(prepared, commit, false)));
    }
}
