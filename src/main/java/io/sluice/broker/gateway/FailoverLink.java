package io.sluice.broker.gateway;

import io.sluice.broker.api.Appended;
import io.sluice.broker.api.BrokerLink;
import io.sluice.broker.api.MessageLeases;
import io.sluice.broker.api.ReceiveRequest;
import io.sluice.broker.api.TransactionService;
import io.sluice.cluster.MasterRetry;
import io.sluice.cluster.NotMasterException;
import io.sluice.model.SendFailure;
import io.sluice.wire.Settlement;
import io.sluice.wire.batch.Batch;
import io.vertx.core.Future;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;

/** A link that follows its broker's master. {@code current} gives the link to the present one, or throws. */
record FailoverLink(String broker, Supplier<BrokerLink> current, MasterRetry retry) implements BrokerLink {
    @Override
    public Future<Appended> send(long topicId, int queue, long dueMs, Batch batch) {
        return store(link -> link.send(topicId, queue, dueMs, batch));
    }

    @Override
    public Future<?> prepare(long topicId, int queue, TransactionService.Half message) {
        return store(link -> link.prepare(topicId, queue, message).mapEmpty());
    }

    @Override
    public Future<TransactionService.Outcome> decide(long id, String group, boolean commit) {
        return call(link -> link.decide(id, group, commit));
    }

    @Override
    public Future<?> recall(long topicId, String messageId, long dueMs) {
        return call(link -> link.recall(topicId, messageId, dueMs).mapEmpty());
    }

    @Override
    public Future<MessageLeases> receive(ReceiveRequest request, BooleanSupplier isWanted) {
        return call(link -> link.receive(request, isWanted));
    }

    @Override
    public Future<Settlement.Result> settle(Settlement settlement) {
        return call(link -> link.settle(settlement));
    }

    private <T> Future<T> store(Function<BrokerLink, Future<T>> send) {
        return call(send)
                .recover(failure -> Future.failedFuture(
                        failure instanceof NotMasterException none ? SendFailure.notStored(none) : failure));
    }

    private <T> Future<T> call(Function<BrokerLink, Future<T>> call) {
        return retry.retry(broker, () -> call.apply(current.get()));
    }
}
