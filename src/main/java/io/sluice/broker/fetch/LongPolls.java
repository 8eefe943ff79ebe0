package io.sluice.broker.fetch;

import io.sluice.store.format.QueueKey;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/** One connection's requests that wait for a message. */
public final class LongPolls {
    public static final long MAX_WAIT_MS = 60_000;

    private final Vertx vertx;
    private final Fetcher fetcher;
    private final Set<Promise<Void>> waiting = new HashSet<>();
    private boolean ended;

    public LongPolls(Vertx vertx, Fetcher fetcher) {
        this.vertx = vertx;
        this.fetcher = fetcher;
    }

    /** Completes when the queue may have a message at that offset, or when the time is up. */
    public Future<Void> await(QueueKey queue, long offset, long waitMs) {
        return fetcher.range(queue).max() != offset
                ? Future.succeededFuture()
                : await(waitMs, wake -> fetcher.await(queue, offset, wake));
    }

    /** Completes when the time is up. */
    public Future<Void> rest(long waitMs) {
        return await(waitMs, wake -> () -> {});
    }

    /** Ends every wait, now and from now on. */
    public void end() {
        ended = true;
        List.copyOf(waiting).forEach(Promise::tryComplete);
    }

    /** {@code watch} is given what ends the wait early, and returns what cancels the watch. */
    private Future<Void> await(long waitMs, UnaryOperator<Runnable> watch) {
        if (ended || waitMs <= 0) {
            return Future.succeededFuture();
        }
        Promise<Void> over = Promise.promise();
        waiting.add(over);
        long timer = vertx.setTimer(Math.min(waitMs, MAX_WAIT_MS), fired -> over.tryComplete());
        Runnable cancelWatch = watch.apply(over::tryComplete);
        return over.future().andThen(done -> {
            waiting.remove(over);
            vertx.cancelTimer(timer);
            cancelWatch.run();
        });
    }
}
