package io.sluice.broker.api;

import io.sluice.wire.Consumption;
import io.sluice.wire.QueueCommit;
import io.vertx.core.Future;
import java.util.List;

/** One member of a group, in one topic. */
public interface StreamSubscription {
    void addCredit(int bytes);

    /** Commits under tokens that are no longer current fail it with {@code NOT_OWNER}; the others are stored. */
    Future<?> commit(List<QueueCommit> commits);

    /** Completes once the message is kept for a retry, or with {@link Consumption#GIVE_UP} as a dead letter. */
    Future<?> fail(int queue, long token, long offset, int failures, long retryAfterMs, String error);

    /** For a member of a shared group, as in {@link ReceiveRequest}. */
    Future<MessageLeases> receive(int limit, long waitMs, long leaseMs);

    /** For a member that will leave when its handlers have finished. Its queues are revoked, and it gets no more. */
    void drain();

    /** Completes once its queues have passed on. {@code how} follows the member's id in the rebalance's cause. */
    Future<?> leave(String how);
}
