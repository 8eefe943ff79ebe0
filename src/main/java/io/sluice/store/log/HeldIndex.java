package io.sluice.store.log;

import io.sluice.store.format.Held;
import io.sluice.store.index.RecordIndex;
import io.sluice.store.index.Segment;
import io.sluice.store.index.Segments;
import io.sluice.store.state.HeldTable;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Finds {@link Held} messages across all segments, in bounded memory. Any thread may use it; it may block. */
final class HeldIndex {
    /** The held messages of one segment, or those that the state lists. */
    private interface Source {
        @Nullable
        Held from(Held.Key key) throws IOException;
    }

    private final Segments segments;
    private final HeldTable table;
    private final RecordIndex index;

    HeldIndex(Recovered log, RecordIndex index) {
        this.segments = log.segments();
        this.table = log.state().held();
        this.index = index;
    }

    /** The first that are selected and not released, by offset. Each is its newest copy. */
    List<Held> find(HeldMessages.Selection selection, int limit) throws IOException {
        return segments.despiteRetention(() -> {
            NavigableMap<Long, Held> found = new TreeMap<>();
            // In this order, because a message leaves each of these only once it is in the next.
            collect(this::listedFrom, selection, limit, found);
            long firstPosition = table.firstPosition();
            for (Segment segment : segments.all()) {
                if (segment.base() >= firstPosition && segment.mayHaveHeld()) {
                    search(segment, selection, limit, found);
                }
            }
            return List.copyOf(found.values());
        });
    }

    /** The first of a closed segment's that are not released, from a key on and in the order of their keys. */
    List<Held> in(Segment segment, Held.Key first, int limit) throws IOException {
        NavigableMap<Held.Key, Held> found = new TreeMap<>();
        table.listed().tailMap(first).values().stream()
                .filter(held -> held.position() < segment.end())
                .limit(limit)
                .forEach(held -> found.put(held.key(), held));
        index.search(segment, rows -> {
            Held next = rows.heldFrom(first);
            for (int count = 0; next != null && count < limit; ) {
                long offset = table.skipReleased(next.key());
                if (offset == next.key().offset()) {
                    found.put(next.key(), next);
                    count++;
                    offset++;
                }
                next = rows.heldFrom(next.key().at(offset));
            }
            return found;
        });
        return found.values().stream().limit(limit).toList();
    }

    private void search(Segment segment, HeldMessages.Selection selection, int limit, NavigableMap<Long, Held> found)
            throws IOException {
        boolean isSealed = segment.memoryIndex() == null;
        boolean hasAny = index.search(segment, rows -> {
            collect(rows::heldFrom, selection, limit, found);
            return rows.heldFrom(Held.Key.FIRST) != null;
        });
        if (isSealed && !hasAny) {
            segment.markNoneHeld();
        }
    }

    /** Merges a source into the lowest offsets so far. Whatever is released or not selected is skipped in one step. */
    private void collect(Source source, HeldMessages.Selection selection, int limit, NavigableMap<Long, Held> found)
            throws IOException {
        for (long label : selection.labelsIn(table)) {
            Held.Key key = new Held.Key(selection.queue(), label, selection.fromOffset());
            while (key.offset() < (found.size() < limit ? selection.endOffset() : found.lastKey() + 1)) {
                Held next = source.from(key);
                if (next == null || !next.key().at(key.offset()).equals(key)) {
                    break;
                }
                long offset = selection.firstFrom(table.skipReleased(next.key()));
                if (offset == next.key().offset()) {
                    found.put(offset++, next);
                }
                if (found.size() > limit) {
                    found.pollLastEntry();
                }
                key = key.at(offset);
            }
        }
    }

    private @Nullable Held listedFrom(Held.Key key) {
        Map.Entry<Held.Key, Held> entry = table.listed().ceilingEntry(key);
        return entry == null ? null : entry.getValue();
    }
}
