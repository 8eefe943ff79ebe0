package io.sluice.broker.fetch;

import io.sluice.store.format.QueueKey;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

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
        if (ended || waitMs <= 0 || fetcher.range(queue).max() != offset) {
            return Future.succeededFuture();
        }
        Promise<Void> over = Promise.promise();
        waiting.add(over);
        long timer = vertx.setTimer(Math.min(waitMs, MAX_WAIT_MS), fired -> over.tryComplete());
        Runnable cancelWatch = fetcher.await(queue, offset, over::tryComplete);
        return over.future().andThen(done -> {
            waiting.remove(over);
            vertx.cancelTimer(timer);
            cancelWatch.run();
        });
    }

    /** Ends every wait, now and from now on. */
    public void end() {
        ended = true;
        List.copyOf(waiting).forEach(Promise::tryComplete);
    }
}
