package io.sluice.broker.api;

import io.sluice.wire.batch.Batch;
import io.vertx.core.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;

/** Stores half messages, and takes their producers' outcomes. */
public interface TransactionService {
    /**
     * A half message: one that is stored, and is delivered only if its transaction is committed.
     *
     * @param id random, and above 0
     * @param group of the producers that can be asked for the outcome
     * @param checkAfterMs how long they are left alone; 0 leaves it to the broker
     */
    record Half(long id, String group, long checkAfterMs, long dueMs, Batch batch) {}

    /** The outcome that stands, and where a committed message is. */
    record Outcome(boolean committed, int queue, long offset) {}

    /**
     * Asks a producer for its outcome.
     *
     * @param number of this check, from 1
     * @param message on the heap
     */
    record Check(long id, String group, String topic, int number, QueuedBatch message) {}

    /** For a producer that does not choose its own. */
    static long newId() {
        return ThreadLocalRandom.current().nextLong(1, Long.MAX_VALUE);
    }

    /** As {@link Publisher#send}. It is idempotent. */
    Future<?> prepare(long topicId, int queue, Half message);

    /** Only the first outcome counts. It throws unless the caller's user prepared the transaction, or is an admin. */
    Future<Outcome> decide(long id, String group, boolean commit);

    /**
     * The client is asked about the transactions of the groups that are added to the result. {@code checker} runs off
     * the event loops, so it may expand the message.
     */
    NameRegistration register(Consumer<Check> checker);
}
