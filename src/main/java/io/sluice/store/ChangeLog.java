package io.sluice.store;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.sluice.store.disk.DiskFile;
import io.sluice.store.format.Damage;
import io.sluice.store.format.LogDirectory;
import io.sluice.store.format.LogRecord;
import io.sluice.store.format.RecordType;
import io.sluice.store.format.Scanned;
import io.sluice.store.format.SegmentScanner;
import io.sluice.store.format.UnreadableDataException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A snapshot and the numbered changes after it, in one segment. It blocks, and is for one thread.
 *
 * <p>Unlike a batch, a change cannot be skipped: those after it build on it. So everything is written twice, in
 * different blocks, and a marker after each sync gives the last index, which tells a lost change from a torn one.
 * Nothing is ever cut back or repaired in place. After any failure the owner writes a new snapshot, which replaces the
 * segment in one step.
 */
public final class ChangeLog {
    private static final long MIN_CHANGE_BYTES_BEFORE_SNAPSHOT = 1 << 20;
    private static final int BLOCK_BYTES = 4096;

    /** What a log holds: the snapshot, taken at {@code snapshotIndex}, and each change after it. */
    public record Contents(long snapshotIndex, ByteBuf snapshot, List<ByteBuf> changes) {
        public long lastIndex() {
            return snapshotIndex + changes.size();
        }
    }

    private final LogDirectory directory;
    private long base;
    private long snapshotEnd;
    private long end;
    private boolean sound;

    public ChangeLog(LogDirectory directory) {
        this.directory = directory;
    }

    /** Returns null if nothing was ever written. It changes nothing on the disk, and must be called first. */
    public @Nullable Contents read() throws IOException {
        List<Long> bases = directory.bases();
        if (bases.isEmpty()) {
            return null;
        }
        base = bases.get(bases.size() - 1);
        Contents contents = null;
        List<Scanned> bad = new ArrayList<>();
        long marked = base;
        try (SegmentScanner scanner = new SegmentScanner(directory, base, SegmentScanner.FILE_END)) {
            for (Scanned next = scanner.next(); next != null; next = scanner.next()) {
                LogRecord record = next.header();
                end = next.end();
                if (record == null || !next.intact()) {
                    bad.add(next);
                } else if (record.type() != RecordType.PADDING) {
                    contents = take(contents, record);
                    marked = record.type() == RecordType.MARKER ? end : marked;
                }
            }
        }
        if (contents == null) {
            throw lost("its snapshot");
        }
        report(bad, marked);
        // Without a marker at the end, the last change may be only in the page cache.
        sound = bad.isEmpty() && marked == end;
        return contents;
    }

    /** Whether {@link #snapshot} must come before the next {@link #append}. */
    public boolean needsSnapshot() {
        return !sound || end - snapshotEnd > Math.max(MIN_CHANGE_BYTES_BEFORE_SNAPSHOT, snapshotEnd - base);
    }

    /** Durably replaces everything with the state at this index. */
    public void snapshot(long index, byte[] state) throws IOException {
        sound = false;
        base = end;
        ByteBuf out = twice(RecordType.SNAPSHOT, index, state);
        addMarker(out, index);
        end = base + out.readableBytes();
        snapshotEnd = end;
        directory.disk().replace(directory.segmentFile(base), file -> file.write(out.nioBuffer(), 0));
        directory.deleteBefore(base);
        sound = true;
    }

    /** Returns once the change is durable. If it throws, the change may come back after a crash, or may not. */
    public void append(long index, byte[] change) throws IOException {
        sound = false;
        try (DiskFile file = directory.disk().openToWrite(directory.segmentFile(base))) {
            write(file, twice(RecordType.CHANGE, index, change));
            file.sync();
            sound = mark(file, index);
        }
    }

    private boolean mark(DiskFile file, long index) {
        ByteBuf out = Unpooled.buffer();
        addMarker(out, index);
        try {
            write(file, out);
            return true;
        } catch (IOException e) {
            return false; // the change is durable all the same
        }
    }

    private Contents take(@Nullable Contents contents, LogRecord record) throws IOException {
        RecordType type = record.type();
        long index = record.firstOffset();
        if (type == RecordType.SNAPSHOT) {
            snapshotEnd = end;
            return new Contents(index, copy(record), new ArrayList<>());
        }
        if (contents == null) {
            throw lost("its snapshot");
        }
        if (type == RecordType.CHANGE && index == contents.lastIndex() + 1) {
            contents.changes().add(copy(record));
        } else if (index > contents.lastIndex()) {
            throw lost("change " + (contents.lastIndex() + 1));
        }
        return contents;
    }

    private void report(List<Scanned> bad, long marked) {
        for (Scanned range : bad) {
            directory
                    .damage()
                    .accept(
                            range.position() < marked
                                    ? range.asDamage(Damage.Kind.REDUNDANT, "Their other copy is whole.")
                                    : range.asDamage(Damage.Kind.TORN_TAIL, "They are left out."));
        }
    }

    private ByteBuf twice(RecordType type, long index, byte[] content) {
        ByteBuf out = Unpooled.buffer(2 * (content.length + BLOCK_BYTES));
        add(out, type, index, content);
        long paddingAt = end - base + out.writerIndex() + LogRecord.HEADER_BYTES + Integer.BYTES;
        add(out, RecordType.PADDING, index, new byte[Math.floorMod(-paddingAt, BLOCK_BYTES)]);
        add(out, type, index, content);
        return out;
    }

    private void add(ByteBuf out, RecordType type, long index, byte[] content) {
        begin(out, type, index).content(to -> to.writeBytes(content)).seal(directory.salt());
    }

    private void addMarker(ByteBuf out, long index) {
        begin(out, RecordType.MARKER, index).seal(directory.salt());
    }

    private LogRecord begin(ByteBuf out, RecordType type, long index) {
        return LogRecord.begin(out, type, end + out.writerIndex()).firstOffset(index);
    }

    /** Positions are used up even if the write fails, so that nothing it left behind can pass for a later record. */
    private void write(DiskFile file, ByteBuf bytes) throws IOException {
        long at = end - base;
        end += bytes.readableBytes();
        file.write(bytes.nioBuffer(), at);
    }

    private UnreadableDataException lost(String what) {
        return new UnreadableDataException("%s has lost both copies of %s. Restore %s from a backup."
                .formatted(directory.segmentFile(base), what, directory.path()));
    }

    private static ByteBuf copy(LogRecord record) {
        return Unpooled.wrappedBuffer(ByteBufUtil.getBytes(record.content()));
    }
}
