package io.sluice.broker.find;

import io.sluice.model.Filter;
import io.sluice.model.Limits;
import io.sluice.store.Store;
import io.sluice.store.format.LogRecord;
import io.sluice.store.format.QueueKey;
import io.sluice.store.log.LogSearch;
import io.sluice.wire.batch.BatchCursor;
import io.sluice.wire.batch.SearchTerms;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** One lookup's way through the log. The index names batches that may match; only the messages themselves decide. */
final class Walk {
    private final Store store;
    private final Lookup lookup;
    private final Filter tags;
    private final LogSearch.Scope scope;
    private final Finder.Sink sink;
    private int found;

    Walk(Store store, Lookup lookup, Finder.Sink sink) {
        this.store = store;
        this.lookup = lookup;
        this.tags = Filter.parse(lookup.tags());
        this.scope = new LogSearch.Scope(lookup.topicId(), lookup.fromMs(), lookup.toMs());
        this.sink = sink;
    }

    /** Blocks. */
    LogSearch.Stop run() throws IOException {
        LogSearch search = store.search();
        return switch (lookup.by()) {
            case KEY -> search.backward(scope, SearchTerms.ofKey(lookup.text()), lookup.position(), this::newestFirst);
            case ID -> search.backward(scope, SearchTerms.ofId(lookup.text()), lookup.position(), this::newestFirst);
            case TIME -> search.forward(scope, lookup.position(), this::oldestFirst);
            case POSITION -> {
                LogRecord batch = store.records().batchWith(lookup.position());
                if (batch != null && scope.has(batch.queue().topicId(), batch.storeTimeMs())) {
                    oldestFirst(batch);
                }
                yield new LogSearch.Stop(0, false);
            }
        };
    }

    private @Nullable Long oldestFirst(LogRecord batch) {
        for (BatchCursor message = batch.batch().cursor(); message.next(); ) {
            if (matches(batch, message) && !offer(batch, message)) {
                return batch.position() + message.index();
            }
        }
        return null;
    }

    private @Nullable Long newestFirst(LogRecord batch) {
        BatchCursor message = batch.batch().cursor();
        Deque<BatchCursor.Mark> marks = new ArrayDeque<>();
        while (message.next()) {
            if (matches(batch, message)) {
                marks.push(message.mark());
            }
        }
        for (BatchCursor.Mark mark : marks) {
            message.returnTo(mark);
            if (!offer(batch, message)) {
                return batch.position() + message.index() + 1;
            }
        }
        return null;
    }

    private boolean offer(LogRecord batch, BatchCursor message) {
        return found++ < lookup.limit() && sink.add(batch, message);
    }

    private boolean matches(LogRecord batch, BatchCursor message) {
        QueueKey queue = batch.queue();
        long position = batch.position() + message.index();
        // A queue beyond those that routes show has a group's retries, which are copies.
        return queue.queue() < Limits.MAX_QUEUES_PER_BROKER
                && batch.firstOffset() + message.index()
                        >= store.queues().range(queue).min()
                && message.matches(tags)
                && switch (lookup.by()) {
                    case KEY ->
                        position < lookup.position()
                                && SearchTerms.hasKey(message.attributes().key(), lookup.text());
                    case ID ->
                        position < lookup.position()
                                && message.attributes().id().equals(lookup.text());
                    case POSITION -> position == lookup.position();
                    case TIME -> position >= lookup.position();
                };
    }
}
