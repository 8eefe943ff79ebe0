package io.sluice.broker.api;

import io.sluice.wire.batch.Batch;
import io.vertx.core.Future;

/**
 * One broker's services for one client, whether that broker is in this process or not. The methods are those of {@link
 * Publisher} and {@link TransactionService}. Batches must be on the heap.
 */
public interface BrokerLink extends LeaseService {
    Future<Appended> send(long topicId, int queue, long dueMs, Batch batch);

    Future<?> prepare(long topicId, int queue, TransactionService.Half message);

    Future<TransactionService.Outcome> decide(long id, String group, boolean commit);

    Future<?> recall(long topicId, String messageId, long dueMs);
}
