package io.sluice.store.index;

import io.sluice.store.format.TimerKey;
import io.sluice.wire.batch.SearchTerms;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds batches by their positions, and timers by their due times, in one segment at a time. It may block. */
public record RecordIndex(SealedIndexes sealed) {

    /** Something to find out from a segment's index. It is run again if the index has to be rebuilt. */
    public interface Search<T> {
        T in(SegmentIndex index) throws IOException;
    }

    public <T> T search(Segment segment, Search<T> search) throws IOException {
        MemoryIndex index = segment.memoryIndex();
        return index != null ? search.in(index) : sealed.query(segment, search::in);
    }

    /** The last batch that begins at or before the position. */
    public @Nullable Extent batchAround(Segment segment, long position) throws IOException {
        return search(segment, index -> Optional.ofNullable(index.batchAround(position)))
                .map(BatchRow::extent)
                .orElse(null);
    }

    /** In order, and at most {@code limit}. */
    public List<TimerEntry> timersAfter(Segment segment, TimerKey key, int limit) throws IOException {
        MemoryIndex index = segment.memoryIndex();
        if (index != null) {
            List<TimerEntry> next = new ArrayList<>();
            Iterator<TimerEntry> all =
                    index.timers().tailMap(key, false).values().iterator();
            while (next.size() < limit && all.hasNext()) {
                next.add(all.next());
            }
            return next;
        }
        return sealed.query(segment, file -> {
            Rows<TimerEntry> rows = file.timers();
            List<TimerEntry> next = new ArrayList<>();
            for (int i = rows.first(entry -> entry.key().compareTo(key) > 0);
                    i < rows.size() && next.size() < limit;
                    i++) {
                next.add(rows.get(i));
            }
            return next;
        });
    }

    /** Whether the segment has had a timer for that message. Null if its index is too old to tell. */
    public @Nullable Boolean hasTimer(Segment segment, long topicId, long dueMs, String messageId) throws IOException {
        long cell = KeyCells.timerCell(topicId, dueMs, SearchTerms.ofId(messageId));
        MemoryIndex index = segment.memoryIndex();
        if (index != null) {
            return index.keys().has(cell);
        }
        return sealed.query(segment, file -> Optional.ofNullable(file.hasTimerCell(cell)))
                .orElse(null);
    }
}
