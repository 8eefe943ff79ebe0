package io.sluice.store.log;

import io.netty.buffer.Unpooled;
import io.sluice.store.disk.DiskFile;
import io.sluice.store.format.Damage;
import io.sluice.store.format.LogDirectory;
import io.sluice.store.format.LogRecord;
import io.sluice.store.format.SegmentScanner;
import io.sluice.store.index.Extent;
import io.sluice.store.index.Segment;
import io.sluice.store.index.Segments;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads single records from the disk and checks them, keeping each segment's file open until it is closed. */
final class RecordFiles implements Closeable {
    private final LogDirectory directory;
    private final Segments segments;
    private final Map<Long, DiskFile> open = new HashMap<>();

    RecordFiles(Recovered log) {
        this.directory = log.directory();
        this.segments = log.segments();
    }

    /**
     * The record, on the heap; or null if it has been cut off, or is damaged, which is reported.
     *
     * @param what it holds, for the report
     * @throws NoSuchFileException if retention has removed its segment
     */
    @Nullable
    LogRecord read(Extent extent, String what) throws IOException {
        Segment segment = segmentOf(extent);
        Path path = directory.segmentFile(segment.base());
        long fileOffset = extent.position() - segment.base();
        byte[] bytes = readUnchecked(extent);
        LogRecord record = new LogRecord(Unpooled.wrappedBuffer(bytes), 0);
        boolean whole = record.isWhole(extent.position(), directory.salt());
        if (!whole && extent.position() >= directory.cutPosition(segment.base())) {
            return null;
        }
        if (!whole && SegmentScanner.repair(directory, segment.base(), segment.end(), extent.position())) {
            record = new LogRecord(Unpooled.wrappedBuffer(readUnchecked(extent)), 0);
            whole = record.isWhole(extent.position(), directory.salt());
        }
        if (whole) {
            return record;
        }
        directory
                .damage()
                .accept(new Damage(Damage.Kind.LOST, path, fileOffset, bytes.length, "They held " + what + "."));
        return null;
    }

    /** The bytes as they are, with zeros for any that the file lacks. */
    byte[] readUnchecked(Extent extent) throws IOException {
        long base = segmentOf(extent).base();
        DiskFile file = open.get(base);
        if (file == null) {
            file = directory.disk().openToRead(directory.segmentFile(base));
            open.put(base, file);
        }
        byte[] bytes = new byte[extent.length()];
        file.read(ByteBuffer.wrap(bytes), extent.position() - base);
        return bytes;
    }

    private Segment segmentOf(Extent extent) throws NoSuchFileException {
        Segment segment = segments.containing(extent.position());
        if (segment == null) {
            throw new NoSuchFileException("The segment with position " + extent.position());
        }
        return segment;
    }

    @Override
    public void close() throws IOException {
        for (DiskFile file : open.values()) {
            file.close();
        }
    }
}
