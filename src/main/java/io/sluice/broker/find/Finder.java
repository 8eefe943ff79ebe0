package io.sluice.broker.find;

import io.sluice.broker.fetch.Fetcher;
import io.sluice.broker.topic.OpenTopic;
import io.sluice.store.Store;
import io.sluice.store.format.LogRecord;
import io.sluice.store.format.QueueKey;
import io.sluice.store.log.LogSearch;
import io.sluice.wire.batch.BatchCursor;
import io.vertx.core.Future;
import java.util.Map;

/** Answers lookups for one event loop, on the workers that read the disk. */
public record Finder(Store store, Fetcher fetcher) {
    private static final long MAX_WAIT_MS = 10_000;

    /** Is given each message that is found, on a worker. */
    public interface Sink {
        /** Returns false if it has no room for this one, which ends the lookup. It must take the first. */
        boolean add(LogRecord batch, BatchCursor message);
    }

    /** It does not wait. */
    public Future<LogSearch.Stop> find(OpenTopic topic, Lookup lookup, Sink sink) {
        topic.checkReadable();
        return fetcher.onWorker(() -> new Walk(store, topic, lookup, sink).run());
    }

    /** After a wait the answer is empty: the caller asks again, when it has room for more. */
    public Future<Findings> find(OpenTopic topic, Lookup lookup) {
        // They are noted first, so that a message which comes during the walk ends the wait.
        Map<QueueKey, Long> ends = lookup.waitMs() == 0 ? Map.of() : fetcher.ends(topic.keys().stream());
        Findings.Collector found = new Findings.Collector();
        return find(topic, lookup, found)
                .map(found::until)
                .compose(findings -> lookup.waitMs() > 0 && findings.messages().isEmpty() && !findings.more()
                        ? fetcher.awaitAny(ends, Math.min(lookup.waitMs(), MAX_WAIT_MS))
                                .future()
                                .map(findings)
                        : Future.succeededFuture(findings));
    }
}
