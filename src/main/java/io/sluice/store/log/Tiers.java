package io.sluice.store.log;

import io.sluice.store.archive.Archive;
import io.sluice.store.format.QueueKey;
import io.sluice.store.index.IndexEntry;
import io.sluice.store.index.QueueIndex;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Finds a queue's batches in the log or else in the archive. The two may overlap, and the log comes first. Retention
 * deletes a segment only after the archive has its batches, so looking in that order misses nothing.
 */
record Tiers(QueueIndex log, Archive archive) {
    /** Something to do with consecutive batches of a queue, wherever they are. */
    interface Reader<T> {
        T inLog(QueueIndex.Found found) throws IOException;

        T inArchive(Archive.Found found) throws IOException;
    }

    private static final Reader<List<IndexEntry>> ENTRIES = new Reader<>() {
        @Override
        public List<IndexEntry> inLog(QueueIndex.Found found) {
            return found.entries();
        }

        @Override
        public List<IndexEntry> inArchive(Archive.Found found) {
            return found.entries();
        }
    };

    /** May block. Null if there is no such batch. */
    <T> @Nullable T read(QueueIndex.Search search, Reader<T> reader) throws IOException {
        QueueIndex.Found inLog = log.find(search);
        long topicId = search.queue().topicId();
        if (archive.has(topicId) && mayBeginEarlier(search, inLog)) {
            Optional<T> archived = archive.query(topicId, topic -> {
                Archive.Found found = archive.find(topicId, topic, search);
                return found == null ? Optional.empty() : Optional.of(reader.inArchive(found));
            });
            if (archived.isPresent()) {
                return archived.get();
            }
        }
        return inLog == null ? null : reader.inLog(inLog);
    }

    /** May block. None if there is no such batch. */
    List<IndexEntry> entries(QueueIndex.Search search) throws IOException {
        return Objects.requireNonNullElse(read(search, ENTRIES), List.of());
    }

    /** As {@link QueueIndex#endOffsetBefore}. */
    long endOffsetBefore(QueueKey queue, long position) throws IOException {
        long end = log.endOffsetBefore(queue, position);
        return end > 0 || !archive.has(queue.topicId()) ? end : archive.endOffsetBefore(queue, position);
    }

    /** Whether the first batch that the search asks for may be before the log's. */
    private boolean mayBeginEarlier(QueueIndex.Search search, QueueIndex.@Nullable Found inLog) throws IOException {
        if (inLog != null && inLog.entries().get(0).firstOffset() <= search.offset()) {
            return false;
        }
        if (search.timeMs() == Long.MIN_VALUE) {
            return true;
        }
        QueueIndex.Found oldest = log.find(
                new QueueIndex.Search(search.queue(), search.offset(), Long.MIN_VALUE, search.endOffset(), 1, 0));
        return oldest == null || oldest.entries().get(0).latestTimeMs() >= search.timeMs();
    }
}
