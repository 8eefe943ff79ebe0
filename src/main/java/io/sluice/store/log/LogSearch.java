package io.sluice.store.log;

import io.sluice.store.archive.Archive;
import io.sluice.store.archive.ArchivedObject;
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
 * Walks one topic's batches across all its queues, by their positions in the log, also those that are archived. Any
 * thread may use it; it may block. A walk stops when its visitor has enough or when it has done a bounded amount of
 * work, and says where to go on.
 */
public final class LogSearch {
    private static final int ROWS_AT_A_TIME = 256;
    private static final long MAX_WORK_BYTES = 64 << 20;

    /** What each counts as, in bytes read. */
    private static final int WORK_PER_ROW = 32;

    private static final int WORK_PER_BATCH = 4096;
    private static final int WORK_PER_OBJECT = 1 << 20;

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

    private interface Chunks {
        Chunk from(long position) throws IOException;
    }

    private interface Batches {
        @Nullable
        LogRecord read(BatchRow row) throws IOException;
    }

    private final Recovered log;
    private final RecordIndex index;
    private final Archive archive;

    LogSearch(Recovered log, RecordIndex index, Archive archive) {
        this.log = log;
        this.index = index;
        this.archive = archive;
    }

    /** Oldest first, from the batch that reaches past the position. One beyond the log's end means its end. */
    public Stop forward(Scope scope, long position, Visitor visitor) throws IOException {
        List<Segment> segments = log.segments().all();
        long topicId = scope.topicId();
        Progress walk = new Progress(
                Math.min(position, log.segments().last().end()), (rows, from) -> after(rows, scope, from), visitor);
        if (walk.position < segments.get(0).base() && archive.has(topicId)) {
            archive.query(topicId, topic -> {
                long number = topic.latestTimeMs() < scope.fromMs()
                        ? topic.next()
                        : archive.first(
                                topicId,
                                topic,
                                object -> object.header().to() > walk.position
                                        && object.header().latestTimeMs() >= scope.fromMs());
                for (; number < topic.next() && walk.position < segments.get(0).base() && !walk.hasStopped; number++) {
                    walk.through(archive.open(topicId, topic, number));
                }
                return walk;
            });
        }
        return walk.through(
                segments.stream()
                        .filter(segment -> segment.end() > walk.position)
                        .toList(),
                topicId);
    }

    /** Newest first, those that begin before the position and may have one of these {@code SearchTerms}. */
    public Stop backward(Scope scope, Set<Long> terms, long position, Visitor visitor) throws IOException {
        List<Segment> behind = new ArrayList<>(log.segments().all());
        long logStart = behind.get(0).base();
        long topicId = scope.topicId();
        behind.removeIf(segment -> segment.base() >= position);
        Collections.reverse(behind);
        Progress walk = new Progress(position, (rows, from) -> before(rows, scope, terms, from), visitor);
        Stop inLog = walk.through(behind, topicId);
        if (inLog.more() || !archive.has(topicId)) {
            return inLog;
        }
        walk.position = Math.min(walk.position, logStart);
        return archive.query(topicId, topic -> {
            long number = topic.latestTimeMs() < scope.fromMs()
                    ? -1
                    : Math.min(archive.reaching(topicId, topic, walk.position - 1), topic.next() - 1);
            for (; number >= topic.first() && !walk.hasStopped; number--) {
                ArchivedObject object = archive.open(topicId, topic, number);
                if (object.header().latestTimeMs() < scope.fromMs()) {
                    break;
                }
                walk.through(object);
                walk.position = walk.isWithinPart
                        ? walk.position
                        : Math.min(walk.position, object.header().from());
            }
            return new Stop(walk.position, walk.hasStopped);
        });
    }

    /** How far one walk has got. */
    private final class Progress {
        private final Step step;
        private final Visitor visitor;
        private long position;
        private long work;
        private boolean hasStopped;

        /** Whether it stopped within a part. */
        private boolean isWithinPart;

        Progress(long position, Step step, Visitor visitor) {
            this.position = position;
            this.step = step;
            this.visitor = visitor;
        }

        Stop through(List<Segment> segments, long topicId) throws IOException {
            for (int i = 0; i < segments.size() && !hasStopped; i++) {
                Segment segment = segments.get(i);
                try (RecordFiles files = new RecordFiles(log)) {
                    through(
                            from -> index.search(segment, rows -> step.from(rows, from)),
                            row -> files.read(row.extent(), "a batch of messages"));
                } catch (NoSuchFileException e) {
                    if (!log.segments().isRemoved(segment)) {
                        throw e;
                    }
                    hasStopped = archive.has(topicId); // its batches are there now, where the next walk finds them
                }
            }
            return new Stop(position, hasStopped);
        }

        void through(ArchivedObject object) throws IOException {
            work += WORK_PER_OBJECT;
            through(from -> step.from(object.index(), from), object::read);
        }

        private void through(Chunks chunks, Batches batches) throws IOException {
            Chunk chunk;
            do {
                long from = position;
                chunk = chunks.from(from);
                for (BatchRow row : chunk.rows()) {
                    if (work >= MAX_WORK_BYTES) {
                        stopAt(position);
                        return;
                    }
                    LogRecord batch = batches.read(row);
                    Long stopped = batch == null ? null : visitor.visit(batch);
                    if (stopped != null) {
                        stopAt(stopped);
                        return;
                    }
                    position = chunk.next() > from ? row.end() : row.position();
                    work += WORK_PER_BATCH + row.length();
                }
                position = chunk.next();
                work += (long) WORK_PER_ROW * chunk.lookedAt();
            } while (chunk.rows().size() == ROWS_AT_A_TIME);
            hasStopped = work >= MAX_WORK_BYTES;
        }

        private void stopAt(long reached) {
            position = reached;
            hasStopped = true;
            isWithinPart = true;
        }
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
