package io.sluice.store.index;

import io.sluice.store.disk.DiskFile;
import io.sluice.store.format.Held;
import io.sluice.store.format.LogDirectory;
import io.sluice.store.format.QueueKey;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The sealed index of a closed segment, open for one thread. It has seven tables in {@link Pages}: a header, the {@link
 * QueueRow}s in order, each queue's {@link IndexEntry}s in the same order, the batches' {@link BatchRow}s in the order
 * of the log, the {@link TimerEntry}s in order, the {@link KeyCells}, and the {@link Held} messages in order. The
 * header is:
 *
 * <pre>
 * 0        4              12            20            28           32        36       40      44            52     56
 * | format | segment base | segment end | newest time | queue rows | batches | timers | cells | oldest time | held |
 * </pre>
 *
 * Format 3 has no held messages, and no cells for its timers. A file of any other format is treated as a missing one,
 * and so rebuilt.
 */
public final class IndexFile implements SegmentIndex, Closeable {
    private static final int FORMAT = 4;
    private static final int OLDEST_FORMAT = 3;
    private static final int HEADER_BYTES = 56;

    private final DiskFile file;
    private final long newestTimeMs;
    private final long oldestTimeMs;
    private final Rows<QueueRow> queues;
    private final Rows<IndexEntry> entries;
    private final Rows<BatchRow> batches;
    private final Rows<TimerEntry> timers;
    private final Rows<Long> keys;
    private final Rows<Held> held;
    private final int format;

    /** Where {@link #heldFrom} last ended, since it is mostly asked for the next. */
    private int heldAt;

    private IndexFile(DiskFile file, LogDirectory directory, Segment segment) throws IOException {
        this.file = file;
        Pages pages = new Pages(file::read, salt(directory, segment));
        ByteBuffer header = pages.read(0);
        format = header.getInt();
        if (format < OLDEST_FORMAT || format > FORMAT) {
            throw new NoSuchFileException(directory.indexFile(segment.base()) + " in format " + FORMAT);
        }
        if (header.getLong() != segment.base() || header.getLong() != segment.end()) {
            throw new DamagedPageException(0);
        }
        newestTimeMs = header.getLong();
        int queueCount = header.getInt();
        int entriesPage = 1 + Pages.pagesFor(queueCount, QueueRow.SIZE_BYTES);
        queues = pages.table(1, queueCount, QueueRow.SIZE_BYTES, QueueRow::read);
        int batchCount = header.getInt();
        int batchesPage = entriesPage + Pages.pagesFor(batchCount, IndexEntry.SIZE_BYTES);
        int timersPage = batchesPage + Pages.pagesFor(batchCount, BatchRow.SIZE_BYTES);
        entries = pages.table(entriesPage, batchCount, IndexEntry.SIZE_BYTES, IndexEntry::read);
        batches = pages.table(batchesPage, batchCount, BatchRow.SIZE_BYTES, BatchRow::read);
        timers = pages.table(timersPage, header.getInt(), TimerEntry.SIZE_BYTES, TimerEntry::read);
        int keysPage = timersPage + Pages.pagesFor(timers.size(), TimerEntry.SIZE_BYTES);
        keys = pages.table(keysPage, header.getInt(), KeyCells.SIZE_BYTES, ByteBuffer::getLong);
        oldestTimeMs = header.getLong();
        int heldPage = keysPage + Pages.pagesFor(keys.size(), KeyCells.SIZE_BYTES);
        held = pages.table(heldPage, header.getInt(), Held.SIZE_BYTES, Held::read);
    }

    static IndexFile open(LogDirectory directory, Segment segment) throws IOException {
        DiskFile file = directory.disk().openToRead(directory.indexFile(segment.base()));
        try {
            return new IndexFile(file, directory, segment);
        } catch (IOException e) {
            file.close();
            throw e;
        }
    }

    /** {@code carried} are the rows of the segment before, for the queues that still have messages there. */
    static void write(LogDirectory directory, Segment segment, MemoryIndex index, List<QueueRow> carried)
            throws IOException {
        List<QueueRow> rows = merge(index, carried);
        directory.disk().replace(directory.indexFile(segment.base()), file -> {
            Pages pages = new Pages(file::write, salt(directory, segment));
            ByteBuffer header = pages.append(HEADER_BYTES).putInt(FORMAT);
            header.putLong(segment.base()).putLong(segment.end()).putLong(index.newestTimeMs());
            Rows<BatchRow> batches = index.batches();
            header.putInt(rows.size())
                    .putInt(batches.size())
                    .putInt(index.timers().size());
            header.putInt(index.terms())
                    .putLong(index.oldestTimeMs())
                    .putInt(index.held().size());
            pages.endTable();
            for (QueueRow row : rows) {
                row.write(pages.append(QueueRow.SIZE_BYTES));
            }
            pages.endTable();
            for (QueueRow row : rows) {
                Rows<IndexEntry> entries = index.entries(row.queue());
                for (int i = 0; i < entries.size(); i++) {
                    entries.get(i).write(pages.append(IndexEntry.SIZE_BYTES));
                }
            }
            pages.endTable();
            for (int i = 0; i < batches.size(); i++) {
                batches.get(i).write(pages.append(BatchRow.SIZE_BYTES));
            }
            pages.endTable();
            for (TimerEntry timer : index.timers().values()) {
                timer.write(pages.append(TimerEntry.SIZE_BYTES));
            }
            pages.endTable();
            for (long cell : index.keys().inBuckets()) {
                pages.append(KeyCells.SIZE_BYTES).putLong(cell);
            }
            pages.endTable();
            for (Held message : index.held()) {
                message.write(pages.append(Held.SIZE_BYTES));
            }
            pages.endTable();
        });
    }

    @Override
    public long oldestTimeMs() {
        return oldestTimeMs;
    }

    @Override
    public long newestTimeMs() {
        return newestTimeMs;
    }

    public List<QueueRow> rows() throws IOException {
        return queues.toList();
    }

    /** Those of the topic's queues that have batches in this segment. */
    List<QueueKey> queuesOf(long topicId) throws IOException {
        List<QueueKey> found = new ArrayList<>();
        for (int i = queues.first(row -> row.queue().topicId() >= topicId);
                i < queues.size() && queues.get(i).queue().topicId() == topicId;
                i++) {
            if (queues.get(i).entryCount() > 0) {
                found.add(queues.get(i).queue());
            }
        }
        return found;
    }

    @Nullable
    QueueRow findRow(QueueKey queue) throws IOException {
        return QueueRow.find(queues, queue);
    }

    public Rows<IndexEntry> entries(QueueKey queue) throws IOException {
        QueueRow row = findRow(queue);
        return row == null ? Rows.none() : entries.part(row.firstEntry(), row.entryCount());
    }

    @Override
    public Rows<BatchRow> batches() {
        return batches;
    }

    @Override
    public BitSet batchesWith(long topicId, long term) throws IOException {
        return KeyCells.find(keys, topicId, term);
    }

    @Override
    public @Nullable Held heldFrom(Held.Key key) throws IOException {
        boolean isNext = heldAt + 1 < held.size()
                && held.get(heldAt).key().compareTo(key) < 0
                && held.get(heldAt + 1).key().compareTo(key) >= 0;
        heldAt = isNext ? heldAt + 1 : held.first(message -> message.key().compareTo(key) >= 0);
        return heldAt < held.size() ? held.get(heldAt) : null;
    }

    /** Null if the format has no cells for timers. */
    @Nullable
    Boolean hasTimerCell(long cell) throws IOException {
        return format == OLDEST_FORMAT ? null : KeyCells.has(keys, cell);
    }

    Rows<TimerEntry> timers() {
        return timers;
    }

    /** Reads every page. */
    void verify() throws IOException {
        for (Rows<?> table : List.of(queues, entries, batches, timers, keys, held)) {
            for (int i = 0; i < table.size(); i++) {
                table.get(i);
            }
        }
    }

    @Override
    public void close() throws IOException {
        file.close();
    }

    private static List<QueueRow> merge(MemoryIndex index, List<QueueRow> carried) throws IOException {
        SortedMap<QueueKey, QueueRow.Run> runs = new TreeMap<>();
        for (QueueKey queue : index.queues()) {
            Rows<IndexEntry> entries = index.entries(queue);
            runs.put(queue, new QueueRow.Run(entries.get(entries.size() - 1), entries.size()));
        }
        return QueueRow.merge(carried, runs);
    }

    private static int salt(LogDirectory directory, Segment segment) {
        return directory.salt() ^ Long.hashCode(segment.base() * 0x9E3779B97F4A7C15L);
    }
}
