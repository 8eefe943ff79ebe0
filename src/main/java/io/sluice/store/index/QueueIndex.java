package io.sluice.store.index;

import io.sluice.store.format.QueueKey;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds a queue's batches across all segments. */
public final class QueueIndex {
    /**
     * Asks for the batches from the first that reaches past {@code offset} and is not older than {@code timeMs}. The
     * limits on messages and bytes never leave out that first one.
     *
     * @param endOffset batches from here on are left out, because they were not yet committed when the caller looked
     */
    public record Search(QueueKey queue, long offset, long timeMs, long endOffset, int maxMessages, int maxBytes) {
        boolean isReached(long end, long latestTimeMs) {
            return end > offset && latestTimeMs >= timeMs;
        }
    }

    /** Consecutive batches of a queue, all in one segment. */
    public record Found(Segment segment, List<IndexEntry> entries) {}

    private final Segments segments;
    private final SealedIndexes sealed;

    public QueueIndex(Segments segments, SealedIndexes sealed) {
        this.segments = segments;
        this.sealed = sealed;
    }

    /** Never blocks. Returns null unless the open segment certainly holds the answer. */
    public @Nullable Found findInMemory(Search search) throws IOException {
        Segment open = segments.last();
        MemoryIndex index = open.memoryIndex();
        Rows<IndexEntry> rows = index == null ? Rows.none() : index.entries(search.queue());
        if (rows.size() == 0 || rows.get(0).firstOffset() > search.offset()) {
            return null;
        }
        return new Found(open, select(rows, search));
    }

    /** May block. Returns null if there is no such batch. */
    public @Nullable Found find(Search search) throws IOException {
        Found recent = findInMemory(search);
        if (recent != null) {
            return recent.entries().isEmpty() ? null : recent;
        }
        List<Segment> all = segments.all();
        int first = new Rows<>(all.size(), i -> mayHaveReached(all.get(i), search)).first(reached -> reached);
        // The first is nearly always the one. It is not if the batches were damaged, or if it is unsealed.
        for (Segment segment : all.subList(first, all.size())) {
            MemoryIndex index = segment.memoryIndex();
            List<IndexEntry> entries = index != null
                    ? select(index.entries(search.queue()), search)
                    : sealed.query(segment, file -> select(file.entries(search.queue()), search));
            if (!entries.isEmpty()) {
                return new Found(segment, entries);
            }
        }
        return null;
    }

    /** May block. The offset after the queue's last batch that begins before the position; 0 if it has none. */
    public long endOffsetBefore(QueueKey queue, long position) throws IOException {
        List<Segment> all = segments.all();
        for (int i = all.size() - 1; i >= 0; i--) {
            Segment segment = all.get(i);
            if (segment.base() >= position) {
                continue;
            }
            MemoryIndex index = segment.memoryIndex();
            long end = index != null
                    ? endOffsetBefore(index.entries(queue), position)
                    : sealed.query(segment, file -> endOffsetBefore(file, queue, position));
            if (end >= 0) {
                return end;
            }
        }
        return 0;
    }

    /** May block. The topic's batches in one segment, by queue. */
    public Map<QueueKey, List<IndexEntry>> entriesOf(long topicId, Segment segment) throws IOException {
        Map<QueueKey, List<IndexEntry>> found = new HashMap<>();
        MemoryIndex index = segment.memoryIndex();
        if (index == null) {
            return sealed.query(segment, file -> {
                for (QueueKey queue : file.queuesOf(topicId)) {
                    found.put(queue, file.entries(queue).toList());
                }
                return found;
            });
        }
        for (QueueKey queue : index.queues()) {
            if (queue.topicId() == topicId) {
                found.put(queue, index.entries(queue).toList());
            }
        }
        return found;
    }

    /** A segment's row also speaks for the segments before it, so the search can end here. */
    private static long endOffsetBefore(IndexFile file, QueueKey queue, long position) throws IOException {
        QueueRow row = file.findRow(queue);
        return row == null
                ? 0
                : row.entryCount() == 0 ? row.endOffset() : endOffsetBefore(file.entries(queue), position);
    }

    /** Returns -1 if the segment has none of the queue's batches before the position. */
    static long endOffsetBefore(Rows<IndexEntry> rows, long position) throws IOException {
        int after = rows.first(entry -> entry.position() >= position);
        return after == 0 ? -1 : rows.get(after - 1).endOffset();
    }

    private boolean mayHaveReached(Segment segment, Search search) throws IOException {
        return segment.memoryIndex() != null
                || sealed.query(segment, file -> {
                    QueueRow row = file.findRow(search.queue());
                    return row != null && search.isReached(row.endOffset(), row.latestTimeMs());
                });
    }

    static List<IndexEntry> select(Rows<IndexEntry> rows, Search search) throws IOException {
        List<IndexEntry> selected = new ArrayList<>();
        long messages = 0;
        long bytes = 0;
        int first = rows.first(entry -> search.isReached(entry.endOffset(), entry.latestTimeMs()));
        for (int i = first; i < rows.size() && messages < search.maxMessages(); i++) {
            IndexEntry entry = rows.get(i);
            bytes += entry.length();
            if (entry.firstOffset() >= search.endOffset() || (i > first && bytes > search.maxBytes())) {
                break;
            }
            selected.add(entry);
            messages += entry.endOffset() - Math.max(entry.firstOffset(), search.offset());
        }
        return selected;
    }
}
