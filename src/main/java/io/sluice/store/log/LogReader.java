package io.sluice.store.log;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.Unpooled;
import io.sluice.store.archive.Archive;
import io.sluice.store.archive.ArchiveException;
import io.sluice.store.disk.DiskFile;
import io.sluice.store.format.Damage;
import io.sluice.store.format.LogDirectory;
import io.sluice.store.format.LogRecord;
import io.sluice.store.format.QueueKey;
import io.sluice.store.format.Scanned;
import io.sluice.store.format.SegmentScanner;
import io.sluice.store.index.IndexEntry;
import io.sluice.store.index.QueueIndex.Found;
import io.sluice.store.index.QueueIndex.Search;
import io.sluice.store.index.Segment;
import io.sluice.store.index.Segments;
import io.sluice.store.state.QueueTable;
import io.sluice.wire.OffsetRange;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Reads committed batches, on any thread. Each read from the disk opens the files that it needs, so a segment costs no
 * file handle, and neither an interrupt nor retention can close a file under someone else.
 */
public final class LogReader {
    private final LogDirectory directory;
    private final QueueTable queues;
    private final Segments segments;
    private final Tiers index;
    private final RecentBytes recent;

    LogReader(Recovered log, Tiers index, RecentBytes recent) {
        this.directory = log.directory();
        this.queues = log.state().queues();
        this.segments = log.segments();
        this.index = index;
        this.recent = recent;
    }

    /** Never blocks. Returns null if the read needs the disk. */
    public @Nullable Fetched readRecent(Read read) {
        OffsetRange range = queues.range(read.queue());
        Search search = search(read, range);
        if (search.offset() >= range.max()) {
            return nothing(search, range);
        }
        Found found = findInMemory(search);
        if (found == null || found.entries().isEmpty()) {
            return null;
        }
        List<IndexEntry> entries = found.entries();
        if (!recent.reachesBackTo(entries.get(0).position())) {
            return null;
        }
        ByteBuf memory = allocate(entries);
        ByteBuffer into = memory.nioBuffer();
        List<LogRecord> batches = new ArrayList<>(entries.size());
        int at = 0;
        for (IndexEntry entry : entries) {
            if (!recent.read(into.limit(at + entry.length()).position(at), entry.position())) {
                memory.release();
                return null;
            }
            batches.add(new LogRecord(memory, at));
            at += entry.length();
        }
        return new Fetched(batches, search.offset(), endOffset(entries), range, memory);
    }

    /** Never blocks. The record on the heap, or null if that needs the disk. */
    public @Nullable LogRecord readRecent(long position, int length) {
        if (!recent.reachesBackTo(position)) {
            return null;
        }
        byte[] bytes = new byte[length];
        return recent.read(ByteBuffer.wrap(bytes), position) ? new LogRecord(Unpooled.wrappedBuffer(bytes), 0) : null;
    }

    /** May block. Checks every batch, and reports and leaves out those that are damaged and cannot be repaired. */
    public Fetched read(Read read) throws IOException {
        return segments.despiteRetention(() -> {
            OffsetRange range = queues.range(read.queue());
            Search search = search(read, range);
            Fetched fetched = search.offset() >= range.max()
                    ? null
                    : index.read(search, new Tiers.Reader<>() {
                        @Override
                        public Fetched inLog(Found found) throws IOException {
                            return readFile(search, found, range);
                        }

                        @Override
                        public Fetched inArchive(Archive.Found found) throws IOException {
                            return readObject(search, found, range);
                        }
                    });
            return fetched == null ? nothing(search, range) : fetched;
        });
    }

    /** Never blocks. Whether a {@link #read} of the queue may have to wait for the archive. */
    public boolean isArchived(QueueKey queue) {
        return index.archive().has(queue.topicId());
    }

    /** May block. The offset of the first retained message stored at that time or later, or else the queue's end. */
    public long offsetAt(QueueKey queue, long timeMs) throws IOException {
        if (timeMs <= 0) {
            return queues.range(queue).min();
        }
        return segments.despiteRetention(() -> {
            OffsetRange range = queues.range(queue);
            List<IndexEntry> found = range.isEmpty()
                    ? List.of()
                    : index.entries(new Search(queue, range.min(), timeMs, range.max(), 1, 0));
            return found.isEmpty()
                    ? range.max()
                    : Math.max(range.min(), found.get(0).firstOffset());
        });
    }

    /** The log position after the last message that has been committed. */
    public long endPosition() {
        return segments.last().end();
    }

    /** May block. The queue's end when the log ended at that position, or else its first retained offset. */
    public long endOffsetAt(QueueKey queue, long position) throws IOException {
        return segments.despiteRetention(() -> {
            OffsetRange range = queues.range(queue);
            return range.isEmpty()
                    ? range.max()
                    : Math.min(range.max(), Math.max(range.min(), index.endOffsetBefore(queue, position)));
        });
    }

    /**
     * Log positions of batches, newest first, with none left out between them.
     *
     * @param more whether there are older ones
     */
    public record Newest(List<Long> positions, boolean more) {}

    /** May block. By the index alone, the last batches of these queues that begin before the position. */
    public Newest newestBatches(List<QueueKey> keys, long position, int messages) throws IOException {
        NavigableSet<Long> found = new TreeSet<>();
        // Below it, some queue has batches that were not looked at.
        long horizon = -1;
        for (QueueKey queue : keys) {
            long end = endOffsetAt(queue, position);
            long first = queues.range(queue).min();
            List<IndexEntry> entries =
                    segments.despiteRetention(() -> entries(queue, Math.max(first, end - messages), end));
            entries.forEach(entry -> found.add(entry.position()));
            if (!entries.isEmpty() && entries.get(0).firstOffset() > first) {
                horizon = Math.max(horizon, entries.get(0).position());
            }
            while (found.size() > messages) {
                found.pollFirst();
                horizon = Math.max(horizon, found.first());
            }
        }
        return new Newest(List.copyOf(found.tailSet(horizon, true).descendingSet()), horizon >= 0);
    }

    private List<IndexEntry> entries(QueueKey queue, long from, long end) throws IOException {
        List<IndexEntry> entries = new ArrayList<>();
        for (long offset = from; offset < end; ) {
            Search search = new Search(queue, offset, Long.MIN_VALUE, end, (int) (end - offset), Integer.MAX_VALUE);
            List<IndexEntry> found = index.entries(search);
            if (found.isEmpty()) {
                break;
            }
            entries.addAll(found);
            offset = endOffset(entries);
        }
        return entries;
    }

    /** May block. When the oldest record that the log has was written; 0 if that cannot be told. */
    public long startTimeMs() throws IOException {
        return segments.despiteRetention(() -> {
            LogRecord first = directory.firstHeader(segments.all().get(0).base());
            return first == null ? 0 : first.storeTimeMs();
        });
    }

    /** May block. When the message was stored, by the index alone; 0 if it is not retained, or is in an archive that
     * cannot be read, so that a group's lag still shows then.
     */
    public long storeTimeMs(QueueKey queue, long offset) throws IOException {
        OffsetRange range = queues.range(queue);
        if (offset < range.min() || offset >= range.max()) {
            return 0;
        }
        try {
            List<IndexEntry> found = segments.despiteRetention(
                    () -> index.entries(new Search(queue, offset, Long.MIN_VALUE, range.max(), 1, 0)));
            return found.isEmpty() ? 0 : found.get(0).latestTimeMs();
        } catch (ArchiveException reported) {
            return 0;
        }
    }

    private static Fetched readObject(Search search, Archive.Found found, OffsetRange range) throws IOException {
        ByteBuf memory = allocate(found.entries());
        try {
            List<LogRecord> batches = found.object().read(search.queue(), found.entries(), memory);
            return new Fetched(batches, search.offset(), endOffset(found.entries()), range, memory);
        } catch (IOException | RuntimeException e) {
            memory.release();
            throw e;
        }
    }

    private Fetched readFile(Search search, Found found, OffsetRange range) throws IOException {
        List<IndexEntry> entries = found.entries();
        ByteBuf memory = allocate(entries);
        try {
            // What lies past the end of a file that was cut short must not pass for a batch read earlier.
            int filled = fill(memory.nioBuffer(), found.segment(), entries);
            memory.setZero(filled, memory.writerIndex() - filled);
            List<LogRecord> batches = new ArrayList<>(entries.size());
            int at = 0;
            for (IndexEntry entry : entries) {
                LogRecord record = new LogRecord(memory, at);
                boolean isWhole = record.isWhole(entry.position(), directory.salt());
                if (!isWhole
                        && entry.position()
                                >= directory.cutPosition(found.segment().base())) {
                    break;
                }
                if (isWhole || repair(found.segment(), entry, memory.nioBuffer(at, entry.length()), record)) {
                    batches.add(record);
                } else {
                    report(search.queue(), found.segment(), entry);
                }
                at += entry.length();
            }
            return new Fetched(batches, search.offset(), endOffset(entries), range, memory);
        } catch (IOException | RuntimeException e) {
            memory.release();
            throw e;
        }
    }

    private boolean repair(Segment segment, IndexEntry entry, ByteBuffer into, LogRecord record) throws IOException {
        if (!SegmentScanner.repair(directory, segment.base(), segment.end(), entry.position())) {
            return false;
        }
        fill(into, segment, List.of(entry));
        return record.isWhole(entry.position(), directory.salt());
    }

    /** Reads neighbouring batches with one call. Returns how many bytes the file had. */
    private int fill(ByteBuffer into, Segment segment, List<IndexEntry> entries) throws IOException {
        try (DiskFile file = directory.disk().openToRead(directory.segmentFile(segment.base()))) {
            into.limit(0);
            for (int i = 0; i < entries.size() && !into.hasRemaining(); ) {
                long from = entries.get(i).position();
                long to = from;
                while (i < entries.size() && entries.get(i).position() == to) {
                    to += entries.get(i++).length();
                }
                file.read(into.limit(into.position() + (int) (to - from)), from - segment.base());
            }
            return into.position();
        }
    }

    private void report(QueueKey queue, Segment segment, IndexEntry entry) {
        Path file = directory.segmentFile(segment.base());
        String consequence = Scanned.lostBatch(queue, entry.firstOffset(), entry.count());
        long fileOffset = entry.position() - segment.base();
        directory.damage().accept(new Damage(Damage.Kind.LOST, file, fileOffset, entry.length(), consequence));
    }

    private @Nullable Found findInMemory(Search search) {
        try {
            return index.log().findInMemory(search);
        } catch (IOException e) {
            throw new UncheckedIOException("An index in memory has no file to fail", e);
        }
    }

    private static Search search(Read read, OffsetRange range) {
        long offset = Math.max(read.offset(), range.min());
        return new Search(read.queue(), offset, Long.MIN_VALUE, range.max(), read.maxMessages(), read.maxBytes());
    }

    private static Fetched nothing(Search search, OffsetRange range) {
        long next = Math.max(search.offset(), range.max());
        return new Fetched(List.of(), search.offset(), next, range, Unpooled.EMPTY_BUFFER);
    }

    private static ByteBuf allocate(List<IndexEntry> entries) {
        int bytes = 0;
        for (IndexEntry entry : entries) {
            bytes += entry.length();
        }
        return ByteBufAllocator.DEFAULT.directBuffer(bytes).writerIndex(bytes);
    }

    private static long endOffset(List<IndexEntry> entries) {
        return entries.get(entries.size() - 1).endOffset();
    }
}
