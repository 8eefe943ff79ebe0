package io.sluice.broker.fetch;

import io.sluice.broker.api.HeapBudget;
import io.sluice.broker.api.PullService;
import io.sluice.model.ErrorCode;
import io.sluice.model.Text;
import io.sluice.store.format.QueueKey;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/** One connection's requests that wait for a message. */
public final class LongPolls {

    /** The memory that one connection's unanswered pulls may hold: some 30,000 with ordinary filters. */
    private static final long MAX_PENDING_BYTES = 32 << 20;

    private static final int BYTES_PER_PULL = 1024;
    private static final int BYTES_PER_FILTER_CHARACTER = 32;

    private final HeapBudget.Account budget;

    private final Fetcher fetcher;
    private final Set<Promise<Void>> waiting = new HashSet<>();
    private long pendingBytes;
    private boolean ended;

    public LongPolls(Fetcher fetcher, HeapBudget.Account budget) {
        this.budget = budget;

        this.fetcher = fetcher;
    }

    /** Runs a request, which counts towards this connection's limit and the broker's until it is answered. */
    public <T> Future<T> admit(int filterLength, Supplier<Future<T>> request) {
        long cost = BYTES_PER_PULL + (long) BYTES_PER_FILTER_CHARACTER * filterLength;
        if (pendingBytes + cost > MAX_PENDING_BYTES) {
            throw ErrorCode.LIMIT_REACHED.exception("This connection's unanswered pulls have reached their limit of "
                    + Text.bytes(MAX_PENDING_BYTES) + ".");
        }
        budget.add(cost);
        pendingBytes += cost;
        return Future.succeededFuture().compose(begun -> request.get()).andThen(done -> {
            pendingBytes -= cost;
            budget.add(-cost);
        });
    }

    /** Completes when the queue may have a message at that offset, or when the time is up. */
    public Future<Void> await(QueueKey queue, long offset, long waitMs) {
        return fetcher.range(queue).max() != offset
                ? Future.succeededFuture()
                : awaitAny(Map.of(queue, offset), waitMs);
    }

    /** The same for the first of several queues, each with its offset. */
    public Future<Void> awaitAny(Map<QueueKey, Long> offsets, long waitMs) {
        if (ended || waitMs <= 0) {
            return Future.succeededFuture();
        }
        Promise<Void> over = fetcher.awaitAny(offsets, Math.min(waitMs, PullService.MAX_WAIT_MS));
        waiting.add(over);
        return over.future().andThen(done -> waiting.remove(over));
    }

    /** Completes when the time is up. */
    public Future<Void> rest(long waitMs) {
        return awaitAny(Map.of(), waitMs);
    }

    /** Ends every wait, now and from now on. */
    public void end() {
        ended = true;
        List.copyOf(waiting).forEach(Promise::tryComplete);
    }
}
