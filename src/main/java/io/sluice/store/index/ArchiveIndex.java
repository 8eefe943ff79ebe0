package io.sluice.store.index;

import io.sluice.store.format.ObjectName;
import io.sluice.store.format.QueueKey;
import io.sluice.store.format.UnreadableDataException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.List;

/**
 * The index that an archived object begins with, open for one thread. It has five tables in {@link ParityPages}: the
 * {@link Header}, the {@link QueueRow}s in order, each queue's {@link IndexEntry}s, the {@link BatchRow}s in the order
 * of the log, and the {@link KeyCells}. An entry or a batch row is followed by where its batch is among the object's
 * batches, in 4 bytes. Those come after the index, in the order of the entries.
 */
public final class ArchiveIndex implements Searchable {
    static final int ENTRY_BYTES = IndexEntry.SIZE_BYTES + Integer.BYTES;
    static final int BATCH_BYTES = BatchRow.SIZE_BYTES + Integer.BYTES;

    /** The object's bytes. */
    public interface Source {
        /** Fewer at the object's end. The caller must not change them. */
        byte[] read(long from, int length) throws IOException;

        /** Those bytes are damaged, and have been worked out again. */
        void onRepaired(long from, int length);
    }

    /**
     * Stored as its format (4 bytes), and then its components in their order.
     *
     * @param from the position of its first batch in the log
     * @param to the position after its last
     * @param writtenByMs the running time by which the log had reached {@code to}
     * @param latestTimeMs the latest store time in this object and those before it
     * @param bytesBefore of the batches in the objects before it
     */
    public record Header(
            long from,
            long to,
            long writtenByMs,
            long oldestTimeMs,
            long newestTimeMs,
            long latestTimeMs,
            long bytesBefore,
            int bytes,
            int queues,
            int batches,
            int cells) {
        static final int SIZE_BYTES = 7 * Long.BYTES + 5 * Integer.BYTES;
        private static final int FORMAT = 1;

        static Header read(ByteBuffer in) throws UnreadableDataException {
            int format = in.getInt();
            if (format != FORMAT) {
                throw UnreadableDataException.newer("An archived object has format " + format);
            }
            return new Header(
                    in.getLong(),
                    in.getLong(),
                    in.getLong(),
                    in.getLong(),
                    in.getLong(),
                    in.getLong(),
                    in.getLong(),
                    in.getInt(),
                    in.getInt(),
                    in.getInt(),
                    in.getInt());
        }

        void write(ByteBuffer out) {
            out.putInt(FORMAT).putLong(from).putLong(to).putLong(writtenByMs);
            out.putLong(oldestTimeMs)
                    .putLong(newestTimeMs)
                    .putLong(latestTimeMs)
                    .putLong(bytesBefore);
            out.putInt(bytes).putInt(queues).putInt(batches).putInt(cells);
        }
    }

    private final Header header;
    private final Rows<QueueRow> queues;
    private final Rows<IndexEntry> entries;
    private final Rows<Integer> entryPlaces;
    private final Rows<BatchRow> batches;
    private final Rows<Integer> batchPlaces;
    private final Rows<Long> keys;
    private final long sizeBytes;

    public ArchiveIndex(Source source, ObjectName name) throws IOException {
        Pages pages = ParityPages.open(source, saltOf(name));
        header = Header.read(pages.read(0));
        int entriesPage = 1 + Pages.pagesFor(header.queues, QueueRow.SIZE_BYTES);
        int batchesPage = entriesPage + Pages.pagesFor(header.batches, ENTRY_BYTES);
        int keysPage = batchesPage + Pages.pagesFor(header.batches, BATCH_BYTES);
        queues = pages.table(1, header.queues, QueueRow.SIZE_BYTES, QueueRow::read);
        entries = pages.table(entriesPage, header.batches, ENTRY_BYTES, IndexEntry::read);
        entryPlaces = pages.table(
                entriesPage, header.batches, ENTRY_BYTES, row -> row.getInt(row.position() + IndexEntry.SIZE_BYTES));
        batches = pages.table(batchesPage, header.batches, BATCH_BYTES, BatchRow::read);
        batchPlaces = pages.table(
                batchesPage, header.batches, BATCH_BYTES, row -> row.getInt(row.position() + BatchRow.SIZE_BYTES));
        keys = pages.table(keysPage, header.cells, KeyCells.SIZE_BYTES, ByteBuffer::getLong);
        sizeBytes = ParityPages.bytesOf(keysPage + Pages.pagesFor(header.cells, KeyCells.SIZE_BYTES));
    }

    /** An object under another's name does not pass. */
    static int saltOf(ObjectName name) {
        return name.key().hashCode();
    }

    public Header header() {
        return header;
    }

    /** Where the batches begin. */
    public long sizeBytes() {
        return sizeBytes;
    }

    /** As in a segment's index, every queue with retained messages has one. */
    public List<QueueRow> rows() throws IOException {
        return queues.toList();
    }

    /** Whether this object or one before it has a batch that the search asks for. */
    public boolean hasReached(QueueIndex.Search search) throws IOException {
        QueueRow row = QueueRow.find(queues, search.queue());
        return row != null && search.isReached(row.endOffset(), row.latestTimeMs());
    }

    public List<IndexEntry> find(QueueIndex.Search search) throws IOException {
        return QueueIndex.select(partOf(entries, search.queue()), search);
    }

    /** The offset after the queue's last batch before the position, here or in an earlier object; or 0. */
    public long endOffsetBefore(QueueKey queue, long position) throws IOException {
        Rows<IndexEntry> own = partOf(entries, queue);
        if (own.size() == 0) {
            QueueRow row = QueueRow.find(queues, queue);
            return row == null ? 0 : row.endOffset();
        }
        return Math.max(QueueIndex.endOffsetBefore(own, position), own.get(0).firstOffset());
    }

    /** Where that batch is in the object. The next of its queue follows it directly. */
    public long placeOf(QueueKey queue, IndexEntry entry) throws IOException {
        int number = partOf(entries, queue).first(other -> other.position() >= entry.position());
        return sizeBytes + partOf(entryPlaces, queue).get(number);
    }

    public long placeOf(BatchRow batch) throws IOException {
        return sizeBytes + batchPlaces.get(batches.first(other -> other.position() >= batch.position()));
    }

    /** In the order in which the object has their batches. */
    public Rows<IndexEntry> entries() {
        return entries;
    }

    /** Reads every page. */
    public void verify() throws IOException {
        for (Rows<?> table : List.of(queues, entries, batches, keys)) {
            for (int i = 0; i < table.size(); i++) {
                table.get(i);
            }
        }
    }

    @Override
    public long oldestTimeMs() {
        return header.oldestTimeMs;
    }

    @Override
    public long newestTimeMs() {
        return header.newestTimeMs;
    }

    @Override
    public Rows<BatchRow> batches() {
        return batches;
    }

    @Override
    public BitSet batchesWith(long topicId, long term) throws IOException {
        return KeyCells.find(keys, topicId, term);
    }

    private <T> Rows<T> partOf(Rows<T> table, QueueKey queue) throws IOException {
        QueueRow row = QueueRow.find(queues, queue);
        return row == null ? Rows.none() : table.part(row.firstEntry(), row.entryCount());
    }
}
