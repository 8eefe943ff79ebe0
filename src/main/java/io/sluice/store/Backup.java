package io.sluice.store;

import io.sluice.store.archive.FolderStore;
import io.sluice.store.disk.Disk;
import io.sluice.store.disk.DiskFile;
import io.sluice.store.format.LogDirectory;
import io.sluice.store.format.ObjectName;
import io.sluice.store.format.Stamp;
import io.sluice.store.format.UnreadableDataException;
import io.sluice.store.log.Epochs;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.LongConsumer;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Copies a data directory, also while its node runs, to one that a node can start from. Logs are only appended to, so
 * the copy is what a crash at one moment would have left. The catalog is taken last, and so knows every topic in it.
 */
public record Backup(Disk disk, Path from, Path to) {
    private static final int CHUNK_BYTES = 1 << 20;
    private static final int ATTEMPTS = 3;

    /** A replica cuts back only what was not committed, which is near the end. */
    private static final int SEGMENTS_CHECKED = 2;

    /** An open file stays whole when retention deletes it. */
    private record Pinned(long base, DiskFile file, long size) {}

    /** Returns the bytes copied, and tells {@code progress} the same after each segment. */
    public long run(LongConsumer progress) throws IOException {
        if (!disk.list(from).contains(Stamp.FILE_NAME)) {
            throw new UnreadableDataException(from + " is not a Sluice data directory, or is an unfinished backup.");
        }
        if (!disk.list(to).isEmpty()) {
            throw new IOException(to + " is not empty. Nothing was copied.");
        }
        disk.createDirectory(to);
        disk.copyPermissions(from, to);
        long bytes = copyLog(DataDirectory.COMMIT_LOG, progress);
        for (String name : DataDirectory.placedLogsIn(disk, from)) {
            long before = bytes;
            bytes += copyLog(name, copied -> progress.accept(before + copied));
        }
        bytes += copyLog(DataDirectory.CATALOG, copied -> {});
        copyAudit();
        // Until it has this file, no node takes the copy for whole.
        copyFile(Path.of(Stamp.FILE_NAME));
        return bytes;
    }

    private long copyLog(String name, LongConsumer progress) throws IOException {
        if (!disk.list(from.resolve(name)).contains(Stamp.FILE_NAME)) {
            return 0;
        }
        disk.createDirectory(to.resolve(name));
        copyFile(Path.of(name, Stamp.FILE_NAME));
        LogDirectory target = LogDirectory.open(disk, to.resolve(name), damage -> {});
        target.markRestored();
        // What the pinned log names was there before this, or comes before the second pass.
        long bytes = copyArchive(name, 0, progress);
        List<Pinned> segments = pin(LogDirectory.open(disk, from.resolve(name), damage -> {}));
        try {
            bytes = copyArchive(name, bytes, progress);
            for (int i = 0; i < segments.size(); i++) {
                copy(segments.get(i), target, i >= segments.size() - SEGMENTS_CHECKED);
                bytes += segments.get(i).size();
                progress.accept(bytes);
            }
        } finally {
            close(segments);
        }
        cutPartOfARecord(target);
        return bytes;
    }

    /** Copies the objects of the log's folder that the backup lacks. Returns the bytes so far. */
    private long copyArchive(String log, long copied, LongConsumer progress) throws IOException {
        FolderStore source = FolderStore.in(disk, from.resolve(log));
        FolderStore target = FolderStore.in(disk, to.resolve(log));
        Set<ObjectName> lacking = new HashSet<>(source.names());
        lacking.removeAll(target.names());
        long bytes = copied;
        for (ObjectName name : lacking) {
            try (DiskFile file = disk.openToRead(source.fileOf(name))) {
                Pinned object = new Pinned(0, file, file.size());
                disk.createDirectory(target.path());
                disk.replace(target.fileOf(name), out -> read(object, out));
                bytes += object.size();
            } catch (NoSuchFileException expired) {
                continue;
            }
            progress.accept(bytes);
        }
        return bytes;
    }

    private List<Pinned> pin(LogDirectory source) throws IOException {
        for (int attempt = 1; ; attempt++) {
            List<Pinned> segments = new ArrayList<>();
            try {
                for (long base : source.bases()) {
                    DiskFile file = disk.openToRead(source.segmentFile(base));
                    segments.add(new Pinned(base, file, file.size()));
                }
                return segments;
            } catch (IOException e) {
                close(segments);
                if (!(e instanceof NoSuchFileException) || attempt == ATTEMPTS) {
                    throw e;
                }
            }
        }
    }

    private void copy(Pinned segment, LogDirectory target, boolean checked) throws IOException {
        disk.replace(target.segmentFile(segment.base()), out -> {
            long checksum = read(segment, out);
            if (checked && checksum != read(segment, null)) {
                throw cutBack();
            }
        });
    }

    private long read(Pinned segment, @Nullable DiskFile into) throws IOException {
        CRC32C checksum = new CRC32C();
        ByteBuffer chunk = ByteBuffer.allocate(CHUNK_BYTES);
        for (long at = 0; at < segment.size(); at += CHUNK_BYTES) {
            segment.file().read(chunk.clear().limit((int) Math.min(CHUNK_BYTES, segment.size() - at)), at);
            if (chunk.hasRemaining()) {
                throw cutBack();
            }
            checksum.update(chunk.flip());
            if (into != null) {
                into.write(chunk.flip(), at);
            }
        }
        return checksum.getValue();
    }

    /** The node may have been writing one, which a start would report as a torn tail. */
    private void cutPartOfARecord(LogDirectory log) throws IOException {
        List<Long> bases = log.bases();
        if (!bases.isEmpty()) {
            long base = bases.get(bases.size() - 1);
            long end = Epochs.endOf(log, Integer.MAX_VALUE, Long.MAX_VALUE).position();
            try (DiskFile file = disk.openToWrite(log.segmentFile(base))) {
                file.truncate(Math.max(0, end - base));
                file.sync();
            }
        }
    }

    private void copyAudit() throws IOException {
        for (String name : disk.list(from.resolve(DataDirectory.AUDIT))) {
            if (name.endsWith(".jsonl")) {
                disk.createDirectory(to.resolve(DataDirectory.AUDIT));
                copyFile(Path.of(DataDirectory.AUDIT, name));
            }
        }
    }

    private void copyFile(Path relative) throws IOException {
        disk.replace(to.resolve(relative), disk.readAll(from.resolve(relative)));
    }

    private IOException cutBack() {
        return new IOException("The log was cut back while it was being copied. Empty " + to + ", and try again.");
    }

    private static void close(List<Pinned> segments) throws IOException {
        for (Pinned segment : segments) {
            segment.file().close();
        }
    }
}
