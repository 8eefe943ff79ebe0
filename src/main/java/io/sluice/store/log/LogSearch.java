package io.sluice.store.log;

import io.sluice.store.format.LogRecord;
import io.sluice.store.index.BatchRow;
import io.sluice.store.index.RecordIndex;
import io.sluice.store.index.Rows;
import io.sluice.store.index.Searchable;
import io.sluice.store.index.Segment;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Walks one topic's batches across all its queues, by their positions in the log. Any thread may use it; it may block.
 * A walk stops when its visitor has enough or when it has done a bounded amount of work, and says where to go on.
 */
public final class LogSearch {
    private static final int ROWS_AT_A_TIME = 256;
    private static final long MAX_WORK_BYTES = 64 << 20;

    /** What each counts as, in bytes read. */
    private static final int WORK_PER_ROW = 32;

    private static final int WORK_PER_BATCH = 4096;

    /** The batches of a topic that were stored from one time to another, both included. */
    public record Scope(long topicId, long fromMs, long toMs) {
        public boolean has(long topic, long storeTimeMs) {
            return topic == topicId && storeTimeMs >= fromMs && storeTimeMs <= toMs;
        }

        boolean overlaps(Searchable index) {
            return index.newestTimeMs() >= fromMs && index.oldestTimeMs() <= toMs;
        }
    }

    /** {@code more} is false if the walk came to the end. */
    public record Stop(long position, boolean more) {}

    /** Is given intact batches, on the heap. Their first messages may no longer be retained. */
    public interface Visitor {
        /** Returns null to go on, or the position at which it has stopped. */
        @Nullable
        Long visit(LogRecord batch);
    }

    /** Some of a segment's rows, the position beyond all that were looked at, and how many those were. */
    private record Chunk(List<BatchRow> rows, long next, int lookedAt) {}

    private interface Step {
        Chunk from(Searchable index, long position) throws IOException;
    }

    private final Recovered log;
    private final RecordIndex index;

    LogSearch(Recovered log, RecordIndex index) {
        this.log = log;
        this.index = index;
    }

    /** Oldest first, from the batch that reaches past the position. One beyond the log's end means its end. */
    public Stop forward(Scope scope, long position, Visitor visitor) throws IOException {
        long start = Math.min(position, log.segments().last().end());
        List<Segment> ahead = log.segments().all().stream()
                .filter(segment -> segment.end() > start)
                .toList();
        return walk(ahead, start, (rows, from) -> after(rows, scope, from), visitor);
    }

    /** Newest first, those that begin before the position and may have one of these {@code SearchTerms}. */
    public Stop backward(Scope scope, Set<Long> terms, long position, Visitor visitor) throws IOException {
        List<Segment> behind = new ArrayList<>(log.segments().all());
        behind.removeIf(segment -> segment.base() >= position);
        Collections.reverse(behind);
        return walk(behind, position, (rows, from) -> before(rows, scope, terms, from), visitor);
    }

    private Stop walk(List<Segment> segments, long start, Step step, Visitor visitor) throws IOException {
        long position = start;
        long work = 0;
        for (Segment segment : segments) {
            try (RecordFiles files = new RecordFiles(log)) {
                Chunk chunk;
                do {
                    long from = position;
                    chunk = index.search(segment, rows -> step.from(rows, from));
                    for (BatchRow row : chunk.rows()) {
                        if (work >= MAX_WORK_BYTES) {
                            return new Stop(position, true);
                        }
                        LogRecord batch = files.read(row.extent(), "a batch of messages");
                        Long stopped = batch == null ? null : visitor.visit(batch);
                        if (stopped != null) {
                            return new Stop(stopped, true);
                        }
                        position = chunk.next() > from ? row.end() : row.position();
                        work += WORK_PER_BATCH + row.length();
                    }
                    position = chunk.next();
                    work += (long) WORK_PER_ROW * chunk.lookedAt();
                } while (chunk.rows().size() == ROWS_AT_A_TIME);
            } catch (NoSuchFileException e) {
                if (!log.segments().isRemoved(segment)) {
                    throw e;
                }
            }
            if (work >= MAX_WORK_BYTES) {
                return new Stop(position, true);
            }
        }
        return new Stop(position, false);
    }

    private static Chunk after(Searchable index, Scope scope, long position) throws IOException {
        Rows<BatchRow> all = index.batches();
        if (all.size() == 0) {
            return new Chunk(List.of(), position, 0);
        }
        int first = scope.overlaps(index) ? all.first(row -> row.end() > position) : all.size();
        List<BatchRow> rows = new ArrayList<>();
        int at = first;
        for (; at < all.size() && rows.size() < ROWS_AT_A_TIME; at++) {
            BatchRow row = all.get(at);
            if (scope.has(row.topicId(), row.storeTimeMs())) {
                rows.add(row);
            }
        }
        return new Chunk(rows, Math.max(position, all.get(at - 1).end()), at - first);
    }

    private static Chunk before(Searchable index, Scope scope, Set<Long> terms, long position) throws IOException {
        BitSet numbers = new BitSet();
        for (long term : scope.overlaps(index) ? terms : Set.<Long>of()) {
            numbers.or(index.batchesWith(scope.topicId(), term));
        }
        List<BatchRow> rows = new ArrayList<>();
        long next = position;
        int lookedAt = 0;
        Rows<BatchRow> all = index.batches();
        int at = numbers.isEmpty() ? -1 : all.first(row -> row.position() >= position) - 1;
        while (rows.size() < ROWS_AT_A_TIME && (at = numbers.previousSetBit(at)) >= 0) {
            BatchRow row = all.get(at--);
            if (scope.has(row.topicId(), row.storeTimeMs())) {
                rows.add(row);
            }
            next = row.position();
            lookedAt++;
        }
        return new Chunk(rows, next, lookedAt);
    }
}
