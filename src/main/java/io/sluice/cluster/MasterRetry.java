package io.sluice.cluster;

import io.sluice.model.ErrorCode;
import io.sluice.model.SendFailure;
import io.sluice.model.SluiceException;
import io.sluice.thread.MonotonicClock;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.function.Supplier;

/** Carries a call over a change of its broker's master, for a caller that would else pass the failure to its user. */
public record MasterRetry(Serving serving, Vertx vertx) {
    /** RocketMQ's clients give a send 3 s. A refusal before that leaves them time to try another broker. */
    public static final long WAIT_MS = 2500;

    /** This node may hear of a handover just after its first effects. */
    private static final long UNEXPLAINED_WAIT_MS = 250;

    public static final long RETRY_MS = 25;

    /** A master that hands over has answered everything, but this node may hear of its successor first. */
    public static final long LAST_ANSWERS_WITHIN_MS = 500;

    /** Repeats the attempt while the master is changing, unless its outcome is unknown. The attempt may throw. */
    public <T> Future<T> retry(String broker, Supplier<Future<T>> attempt) {
        return tryOnce(attempt).recover(failure -> afterFailure(broker, attempt, failure, MonotonicClock.nowMs()));
    }

    /** Gives the failure of a send its outcome. Only a broker, or a node that has none, can say "not stored". */
    public static <T> Future<T> withOutcome(Future<T> send) {
        return send.recover(failure -> {
            SluiceException cause = SluiceException.from(failure);
            return Future.failedFuture(
                    cause instanceof SendFailure || cause instanceof NotMasterException
                            ? SendFailure.notStored(cause)
                            : SendFailure.unknown(cause.code(), cause.getMessage()));
        });
    }

    /**
     * Whether to try again after this failure, for a call that has been trying since then, by the {@link
     * MonotonicClock}.
     */
    public boolean isWorthRetrying(String broker, Throwable failure, long sinceMs) {
        boolean wasRefused = failure instanceof SluiceException refusal
                && refusal.code() == ErrorCode.UNAVAILABLE
                && !(refusal instanceof SendFailure send && send.outcome() == SendFailure.Outcome.UNKNOWN);
        boolean mayMove = serving.catalog().replicasOf(broker).replicas().size() > 1;
        long waitMs = serving.isChangingMaster(broker) ? WAIT_MS : UNEXPLAINED_WAIT_MS;
        return wasRefused && mayMove && MonotonicClock.nowMs() - sinceMs < waitMs;
    }

    private <T> Future<T> afterFailure(String broker, Supplier<Future<T>> attempt, Throwable failure, long sinceMs) {
        if (!isWorthRetrying(broker, failure, sinceMs)) {
            return Future.failedFuture(failure);
        }
        return vertx.timer(RETRY_MS)
                .compose(later -> tryOnce(attempt))
                .recover(next -> afterFailure(broker, attempt, next, sinceMs));
    }

    private static <T> Future<T> tryOnce(Supplier<Future<T>> attempt) {
        try {
            return attempt.get();
        } catch (SluiceException refusal) {
            return Future.failedFuture(refusal);
        }
    }
}
