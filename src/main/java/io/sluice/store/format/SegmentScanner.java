package io.sluice.store.format;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.sluice.store.disk.DiskFile;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Reads a segment from front to back, checking everything. After bytes that are no header it tries each later position
 * until it finds one, so damage never hides the records behind it. Damage that the log's other copies can repair is
 * repaired, and not seen.
 */
public final class SegmentScanner implements Closeable {
    /** For the last segment, whose end is wherever its file ends. */
    public static final long FILE_END = -1;

    private static final int WINDOW_BYTES = 1 << 20;

    private final LogDirectory directory;
    private final Path path;
    private final DiskFile file;
    private final long base;
    private final long end;

    private ByteBuf window = Unpooled.EMPTY_BUFFER;
    private long windowAt;
    private long fileEnd;
    private long position;

    /** {@code end} is where the next segment begins; if the file stops short of it, the rest is damage. */
    public SegmentScanner(LogDirectory directory, long base, long end) throws IOException {
        this.path = directory.segmentFile(base);
        this.file = directory.disk().openToRead(path);
        this.directory = directory;
        this.base = base;
        long size = file.size();
        this.end = end == FILE_END ? base + size : end;
        this.fileEnd = Math.min(base + size, this.end);
        this.position = base;
    }

    /** The furthest that any header from this position on says that the last segment had been synced. */
    public static long syncedPosition(LogDirectory directory, long base, long from) throws IOException {
        long synced = base;
        try (SegmentScanner scanner = new SegmentScanner(directory, base, FILE_END)) {
            scanner.position = from;
            for (Scanned next = scanner.next(); next != null; next = scanner.next()) {
                if (next.header() != null) {
                    next.header().type(); // stops at a later version's record, before it is cut off as a torn tail
                    synced = Math.max(synced, next.header().syncedPosition());
                }
            }
        }
        return synced;
    }

    /** For one who has read a bad record at this position. Returns whether it is whole now. */
    public static boolean repair(LogDirectory directory, long base, long end, long position) throws IOException {
        if (directory.copies().get().isEmpty()) {
            return false;
        }
        try (SegmentScanner scanner = new SegmentScanner(directory, base, end)) {
            scanner.position = position;
            Scanned record = scanner.next();
            return record != null && record.intact();
        }
    }

    public @Nullable Scanned next() throws IOException {
        Scanned next = scan();
        if (next == null || next.intact() || isCutShort(next) || !Repairer.repair(directory, next)) {
            return next;
        }
        window.clear();
        fileEnd = Math.min(base + file.size(), end);
        position = next.position();
        return scan();
    }

    /** That is how a crash leaves a log, and a new master should not wait to ask the old one about it. */
    private static boolean isCutShort(Scanned bad) {
        return bad.header() != null && bad.position() + bad.header().length() > bad.end();
    }

    private @Nullable Scanned scan() throws IOException {
        if (position >= end) {
            return null;
        }
        long start = position;
        LogRecord header = headerAt(start);
        if (header == null) {
            do {
                position++;
            } while (position < fileEnd && headerAt(position) == null);
            position = position < fileEnd ? position : end;
            return new Scanned(path, base, start, position, null, false);
        }
        position = header.isCut() ? end : Math.min(start + header.length(), end);
        LogRecord record = load(start, (int) Math.min(header.length(), fileEnd - start));
        return new Scanned(path, base, start, position, record, record.hasValidPayload());
    }

    @Override
    public void close() throws IOException {
        file.close();
    }

    private @Nullable LogRecord headerAt(long at) throws IOException {
        if (fileEnd - at < LogRecord.HEADER_BYTES) {
            return null;
        }
        LogRecord header = load(at, LogRecord.HEADER_BYTES);
        return header.hasValidHeader(at, directory.salt()) ? header : null;
    }

    private LogRecord load(long at, int length) throws IOException {
        if (at < windowAt || at + length > windowAt + window.writerIndex()) {
            int size = (int) Math.min(Math.max(length, WINDOW_BYTES), fileEnd - at);
            if (window.capacity() < size) {
                window = Unpooled.wrappedBuffer(new byte[size]);
            }
            ByteBuffer into = ByteBuffer.wrap(window.array(), 0, size);
            file.read(into, at - base);
            if (into.hasRemaining()) {
                throw new IOException(path + " shrank while it was being read");
            }
            window.setIndex(0, size);
            windowAt = at;
        }
        return new LogRecord(window, (int) (at - windowAt));
    }
}
