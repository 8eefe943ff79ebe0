package io.sluice.broker.find;

import io.sluice.broker.topic.OpenTopic;
import io.sluice.model.Filter;
import io.sluice.model.Limits;
import io.sluice.store.Store;
import io.sluice.store.format.LogRecord;
import io.sluice.store.format.QueueKey;
import io.sluice.store.log.LogReader;
import io.sluice.store.log.LogSearch;
import io.sluice.wire.batch.BatchCursor;
import io.sluice.wire.batch.SearchTerms;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One lookup's way through the log. The index names batches that may match; only the messages themselves decide. */
final class Walk {
    private final Store store;
    private final OpenTopic topic;
    private final Lookup lookup;
    private final Filter tags;
    private final LogSearch.Scope scope;
    private final Finder.Sink sink;
    private int found;

    Walk(Store store, OpenTopic topic, Lookup lookup, Finder.Sink sink) {
        this.store = store;
        this.topic = topic;
        this.lookup = lookup;
        this.tags = Filter.parse(lookup.tags());
        this.scope = new LogSearch.Scope(lookup.topicId(), lookup.fromMs(), lookup.toMs());
        this.sink = sink;
    }

    /** Blocks. */
    LogSearch.Stop run() throws IOException {
        LogSearch search = store.search();
        return switch (lookup.by()) {
            case KEY ->
                search.backward(scope, Set.of(SearchTerms.ofKey(lookup.text())), lookup.position(), this::newestFirst);
            case ID -> search.backward(scope, idTerms(), lookup.position(), this::newestFirst);
            case LATEST -> latest();
            case TIME -> search.forward(scope, lookup.position(), this::oldestFirst);
            case POSITION -> {
                LogRecord batch = store.records().batchWith(topic.id(), lookup.position());
                if (batch != null && scope.has(batch.queue().topicId(), batch.storeTimeMs())) {
                    oldestFirst(batch);
                }
                yield new LogSearch.Stop(0, false);
            }
        };
    }

    /** Ids are nearly always hex in upper case, and logs often print them in lower. */
    private Set<Long> idTerms() {
        return Stream.of(lookup.text(), lookup.text().toUpperCase(Locale.ROOT))
                .map(SearchTerms::ofId)
                .collect(Collectors.toSet());
    }

    /** It goes by the queues' indexes, so a quiet topic costs no walk through what others have written. */
    private LogSearch.Stop latest() throws IOException {
        LogReader.Newest newest = store.reader().newestBatches(topic.keys(), lookup.position(), lookup.limit());
        long reached = lookup.position();
        for (long position : newest.positions()) {
            LogRecord batch = store.records().batchWith(topic.id(), position);
            Long stopped = batch == null ? null : newestFirst(batch);
            if (stopped != null) {
                return new LogSearch.Stop(stopped, true);
            }
            reached = position;
        }
        return new LogSearch.Stop(reached, newest.more());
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
                                && message.attributes().id().equalsIgnoreCase(lookup.text());
                    case LATEST -> position < lookup.position();
                    case POSITION -> position == lookup.position();
                    case TIME -> position >= lookup.position();
                };
    }
}
