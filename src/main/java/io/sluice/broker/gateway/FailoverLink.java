package io.sluice.broker.gateway;

import io.sluice.broker.api.Appended;
import io.sluice.broker.api.BrokerLink;
import io.sluice.broker.api.CallerContext;
import io.sluice.broker.api.MessageLeases;
import io.sluice.broker.api.ReceiveRequest;
import io.sluice.broker.api.TransactionService;
import io.sluice.cluster.MasterRetry;
import io.sluice.cluster.NotMasterException;
import io.sluice.model.Text;
import io.sluice.wire.Settlement;
import io.sluice.wire.batch.Batch;
import io.vertx.core.Future;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A link that follows its broker's master. {@code current} gives the link to the present one, if any. */
record FailoverLink(String broker, Supplier<@Nullable BrokerLink> current, MasterRetry retry, OrderedSends sends)
        implements BrokerLink {
    FailoverLink(String broker, Supplier<@Nullable BrokerLink> current, MasterRetry retry, CallerContext caller) {
        this(broker, current, retry, new OrderedSends(broker, current, retry, caller));
    }

    @Override
    public Future<Appended> send(long topicId, int queue, long dueMs, Batch batch) {
        return sends.send(batch.sizeBytes(), link -> link.send(topicId, queue, dueMs, batch));
    }

    @Override
    public Future<?> prepare(long topicId, int queue, TransactionService.Half message) {
        return sends.send(
                message.batch().sizeBytes(),
                link -> link.prepare(topicId, queue, message).mapEmpty());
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

    private <T> Future<T> call(Function<BrokerLink, Future<T>> call) {
        return retry.retry(broker, () -> {
            BrokerLink link = current.get();
            return link == null ? Future.failedFuture(NotMasterException.of(Text.quote(broker))) : call.apply(link);
        });
    }
}
