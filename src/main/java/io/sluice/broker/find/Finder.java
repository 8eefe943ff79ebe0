package io.sluice.broker.find;

import io.sluice.broker.fetch.Fetcher;
import io.sluice.broker.topic.OpenTopic;
import io.sluice.store.Store;
import io.sluice.store.format.LogRecord;
import io.sluice.store.format.QueueKey;
import io.sluice.store.log.LogSearch;
import io.sluice.wire.batch.BatchCursor;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Answers lookups for one event loop, on the workers that read the disk. */
public final class Finder {
    private static final long MAX_WAIT_MS = 10_000;

    /** Is given each message that is found, on a worker. */
    public interface Sink {
        /** Returns false if it has no room for this one, which ends the lookup. It must take the first. */
        boolean add(LogRecord batch, BatchCursor message);
    }

    private final Store store;
    private final Fetcher fetcher;
    private final Vertx vertx;

    public Finder(Store store, Fetcher fetcher, Vertx vertx) {
        this.store = store;
        this.fetcher = fetcher;
        this.vertx = vertx;
    }

    /** It does not wait. */
    public Future<LogSearch.Stop> find(OpenTopic topic, Lookup lookup, Sink sink) {
        topic.checkReadable();
        return fetcher.onWorker(() -> new Walk(store, lookup, sink).run());
    }

    /** After a wait the answer is empty: the caller asks again, when it has room for more. */
    public Future<Findings> find(OpenTopic topic, Lookup lookup) {
        // They are noted first, so that a message which comes during the walk ends the wait.
        Map<QueueKey, Long> ends = lookup.waitMs() == 0 ? Map.of() : ends(topic);
        Findings.Collector found = new Findings.Collector();
        return find(topic, lookup, found)
                .map(found::until)
                .compose(findings -> lookup.waitMs() > 0 && findings.messages().isEmpty() && !findings.more()
                        ? awaitAny(ends, lookup.waitMs()).map(findings)
                        : Future.succeededFuture(findings));
    }

    private Map<QueueKey, Long> ends(OpenTopic topic) {
        return IntStream.range(0, topic.queues().count())
                .mapToObj(topic::queue)
                .collect(Collectors.toMap(
                        queue -> queue, queue -> fetcher.range(queue).max()));
    }

    private Future<Void> awaitAny(Map<QueueKey, Long> ends, long waitMs) {
        Promise<Void> over = Promise.promise();
        long timer = vertx.setTimer(Math.min(waitMs, MAX_WAIT_MS), fired -> over.tryComplete());
        List<Runnable> cancels = new ArrayList<>();
        ends.forEach((queue, end) -> cancels.add(fetcher.await(queue, end, over::tryComplete)));
        return over.future().andThen(done -> {
            vertx.cancelTimer(timer);
            cancels.forEach(Runnable::run);
        });
    }
}
