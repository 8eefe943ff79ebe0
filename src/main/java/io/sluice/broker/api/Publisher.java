package io.sluice.broker.api;

import io.sluice.model.SendFailure;
import io.sluice.wire.batch.Batch;
import io.sluice.wire.batch.Sequence;
import io.vertx.core.Future;
import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;

/** Stores one client's batches, in the order in which they are given. Nothing here throws. */
public interface Publisher {
    /**
     * Completes once the batch may be acknowledged, or fails with a {@link SendFailure}. The batch is not copied, so
     * the caller keeps its bytes alive until then.
     *
     * @param sequence makes the send idempotent, unless it is {@link Sequence#NONE}
     * @param dueMs before which it is not delivered, or 0
     */
    Future<Appended> send(long topicId, int queue, Sequence sequence, long dueMs, Batch batch, InetSocketAddress from);

    /**
     * As {@link #send}, for messages that keep the offsets which they had on another broker.
     *
     * @param end the queue's next offset, or else this fails with {@code OUT_OF_SEQUENCE}
     * @param batch null makes an empty queue begin at {@code offset}
     */
    Future<?> copyIn(long topicId, int queue, long end, long offset, @Nullable Batch batch, InetSocketAddress from);

    /**
     * Has every copy of that delayed message dropped when it comes due, or fails if there is none.
     *
     * @param user null if access is not controlled
     */
    Future<Void> recall(long topicId, String messageId, long dueMs, @Nullable String user);

    /** Counts and fails a send that did not get as far as {@link #send}. */
    <T> Future<T> refuse(Throwable refusal);
}
