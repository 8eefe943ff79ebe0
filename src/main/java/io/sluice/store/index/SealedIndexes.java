package io.sluice.store.index;

import io.sluice.heap.HeapLimit;
import io.sluice.store.format.Damage;
import io.sluice.store.format.LogDirectory;
import io.sluice.store.format.Scanned;
import io.sluice.store.format.SegmentScanner;
import io.sluice.store.state.QueueTable;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes the index files, and rebuilds one that is found missing or damaged. Every method may block. */
public final class SealedIndexes {
    /** Something to find out from an index. It is run again if the index has to be rebuilt. */
    public interface Query<T extends @Nullable Object> {
        T run(IndexFile index) throws IOException;
    }

    private final LogDirectory directory;
    private final Segments segments;
    private final QueueTable queues;

    public SealedIndexes(LogDirectory directory, Segments segments, QueueTable queues) {
        this.directory = directory;
        this.segments = segments;
        this.queues = queues;
    }

    /** Moves the indexes of closed segments from memory to the disk. */
    public synchronized void sealClosedSegments() throws IOException {
        List<Segment> all = segments.all();
        for (Segment segment : all.subList(0, all.size() - 1)) {
            if (segment.memoryIndex() != null) {
                build(segment);
                segment.markSealed();
            }
        }
    }

    /**
     * For a start on a full disk, where no index can be written: reads into memory the last closed segments that had
     * not been sealed, as far as the heap allows, so that their messages and timers can be found.
     */
    public synchronized void loadUnsealed() throws IOException {
        List<Segment> all = segments.all();
        long bytes = 0;
        for (int i = all.size() - 2; i >= 0 && bytes < HeapLimit.SEGMENT_INDEX.max(); i--) {
            Segment segment = all.get(i);
            if (segment.memoryIndex() == null) {
                if (verify(directory, segment)) {
                    return;
                }
                MemoryIndex index = scan(segment);
                segment.markUnsealed(index);
                bytes += index.heapBytesAfter(0);
            }
        }
    }

    /** Throws {@link NoSuchFileException} if retention removes the segment meanwhile. */
    public <T extends @Nullable Object> T query(Segment segment, Query<T> query) throws IOException {
        try {
            return run(segment, query);
        } catch (NoSuchFileException | DamagedPageException e) {
            rebuild(segment);
            return run(segment, query);
        }
    }

    /** Reports a damaged index file. A missing one is no damage: a crash soon after a roll leaves none. */
    public static boolean verify(LogDirectory directory, Segment segment) throws IOException {
        try (IndexFile index = IndexFile.open(directory, segment)) {
            index.verify();
            return true;
        } catch (NoSuchFileException e) {
            return false;
        } catch (DamagedPageException e) {
            directory
                    .damage()
                    .accept(new Damage(
                            Damage.Kind.REDUNDANT,
                            directory.indexFile(segment.base()),
                            e.fileOffset(),
                            Pages.PAGE_BYTES,
                            "The index is rebuilt from the log when it is needed."));
            return false;
        }
    }

    private <T extends @Nullable Object> T run(Segment segment, Query<T> query) throws IOException {
        try (IndexFile index = IndexFile.open(directory, segment)) {
            return query.run(index);
        }
    }

    private synchronized void rebuild(Segment segment) throws IOException {
        if (segments.isRemoved(segment)) {
            throw new NoSuchFileException(directory.segmentFile(segment.base()).toString());
        }
        if (!verify(directory, segment)) { // another reader may have just done it
            build(segment);
        }
    }

    /** Each index carries on the rows of the one before it, so those are made whole first, oldest first. */
    private void build(Segment segment) throws IOException {
        List<Segment> all = segments.all();
        Deque<Segment> pending = new ArrayDeque<>(List.of(segment));
        int before = all.indexOf(segment) - 1;
        while (before >= 0 && !verify(directory, all.get(before))) {
            pending.push(all.get(before--));
        }
        Segment previous = before < 0 ? null : all.get(before);
        for (Segment next : pending) {
            MemoryIndex index = next.memoryIndex();
            IndexFile.write(directory, next, index == null ? scan(next) : index, retainedRows(previous));
            previous = next;
        }
    }

    private List<QueueRow> retainedRows(@Nullable Segment segment) throws IOException {
        if (segment == null) {
            return List.of();
        }
        return run(segment, IndexFile::rows).stream()
                .filter(row -> !queues.range(row.queue()).isEmpty())
                .filter(row -> row.endOffset() > queues.range(row.queue()).min())
                .toList();
    }

    private MemoryIndex scan(Segment segment) throws IOException {
        MemoryIndex index = new MemoryIndex();
        try (SegmentScanner scanner = new SegmentScanner(directory, segment.base(), segment.end())) {
            for (Scanned next = scanner.next(); next != null; next = scanner.next()) {
                if (!next.intact()) {
                    directory.damage().accept(next.asDamage());
                } else if (next.header() != null) {
                    index.add(next.header());
                }
            }
        }
        return index;
    }
}
