package io.sluice.broker.transaction;

import io.sluice.broker.api.CallerContext;
import io.sluice.broker.api.NameRegistration;
import io.sluice.broker.api.TransactionService;
import io.sluice.broker.client.Directory;
import io.sluice.store.format.Prepared;
import io.sluice.wire.call.Check;
import io.vertx.core.Future;
import java.util.function.Consumer;

/** One client's transactions, under its rights. */
public record ProducerTransactions(
        CallerContext caller, Transactions transactions, Directory<TransactionProducer> producers)
        implements TransactionService {
    @Override
    public Future<?> prepare(long topicId, int queue, Half half) {
        Prepared prepared = new Prepared(half.id(), half.group(), half.checkAfterMs(), half.dueMs(), half.batch());
        return transactions.prepare(caller.principal(), topicId, queue, prepared, caller.address());
    }

    @Override
    public Future<Outcome> decide(long id, String group, boolean commit) {
        transactions.checkMayDecide(caller.principal(), id);
        return transactions
                .decide(id, group, commit)
                .map(Transactions.Decision::outcome)
                .map(outcome -> new Outcome(outcome.committed(), outcome.queue(), outcome.offset()));
    }

    @Override
    public NameRegistration register(Consumer<Check> checker) {
        return producers.enter(caller, new TransactionProducer(caller.principal(), checker));
    }
}
