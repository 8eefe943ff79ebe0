package io.sluice.store.log;

import io.sluice.store.archive.FolderStore;
import io.sluice.store.disk.Disk;
import io.sluice.store.disk.DiskFile;
import io.sluice.store.format.Damage;
import io.sluice.store.format.LogDirectory;
import io.sluice.store.format.Scanned;
import io.sluice.store.format.SegmentScanner;
import io.sluice.store.format.Stamp;
import io.sluice.store.format.UnreadableDataException;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A replica's copy of its master's log: the same files, with the same bytes. It keeps no state and builds no index, and
 * {@link Recovery} opens it like any other log if the replica takes over. For one thread at a time.
 */
public final class LogCopy implements Closeable {
    /** It may be run after the copy has been closed. */
    public interface Sync {
        /** Returns how far the copy is synced. */
        long run() throws IOException;
    }

    private final Disk disk;
    private final Path path;
    private final Consumer<Damage> damage;
    private @Nullable Tail tail;
    private long openBase;

    public LogCopy(Disk disk, Path path, Consumer<Damage> damage) {
        this.disk = disk;
        this.path = path;
        this.damage = damage;
    }

    /** As in {@link Epochs#endOf}. */
    public LogEnd endOf(int epoch, long limit) throws IOException {
        return exists() ? Epochs.endOf(directory(), epoch, limit) : LogEnd.NONE;
    }

    /** Where the first bad bytes of the last segment are, or {@link Long#MAX_VALUE}. */
    public long wholeUpTo() throws IOException {
        List<Long> bases = exists() ? directory().bases() : List.of();
        if (!bases.isEmpty()) {
            long base = bases.get(bases.size() - 1);
            try (SegmentScanner scanner = new SegmentScanner(directory(), base, SegmentScanner.FILE_END)) {
                for (Scanned next = scanner.next(); next != null; next = scanner.next()) {
                    if (!next.intact()) {
                        return next.position();
                    }
                }
            }
        }
        return Long.MAX_VALUE;
    }

    /** Takes the master's salt, unless this already holds records of a log with another. */
    public void belongTo(int salt) throws IOException {
        if (exists() && directory().salt() == salt) {
            return;
        }
        if (holdsAnotherThan(salt)) {
            throw new UnreadableDataException(
                    path + " holds another log than the master's. Stop this node, and move that directory away.");
        }
        disk.createDirectory(path);
        Stamp.write(disk, path, ByteBuffer.allocate(Integer.BYTES).putInt(salt).array());
    }

    public boolean holdsAnotherThan(int salt) throws IOException {
        return exists()
                && directory().salt() != salt
                && !endOf(Integer.MAX_VALUE, Long.MAX_VALUE).equals(LogEnd.NONE);
    }

    /** Deletes the copy and its directory. The stamp goes last, so that a crash leaves a log that can be opened. */
    public void discard() throws IOException {
        if (exists()) {
            deleteFrom(0);
        }
        archive().discard();
        for (String name : disk.list(path)) {
            if (!name.equals(Stamp.FILE_NAME)) {
                disk.delete(path.resolve(name));
            }
        }
        disk.delete(path.resolve(Stamp.FILE_NAME));
        disk.delete(path);
    }

    /** The closed segments that have no index file, oldest first. */
    public List<Long> unindexed() throws IOException {
        LogDirectory directory = directory();
        List<Long> bases = directory.bases();
        Set<String> names = Set.copyOf(disk.list(path));
        return bases.stream()
                .limit(Math.max(0, bases.size() - 1))
                .filter(base ->
                        !names.contains(directory.indexFile(base).getFileName().toString()))
                .toList();
    }

    /** One that is damaged is found so when it is read, and is then rebuilt like any other. */
    public void storeIndex(long base, byte[] index) throws IOException {
        if (!disk.isNearlyFull(path)) {
            disk.replace(directory().indexFile(base), index);
        }
    }

    public FolderStore archive() {
        return FolderStore.in(disk, path);
    }

    /** Its master has dealt with the restore, or was not restored. */
    public void forgetRestore() throws IOException {
        if (directory().isRestored()) {
            directory().forgetRestore();
        }
    }

    public long freeBytes() throws IOException {
        return disk.freeBytes(path);
    }

    /** Cuts off what follows the end of a record, syncs the rest, and opens it for {@link #append}. */
    public void resumeAt(long position) throws IOException {
        deleteFrom(position);
        LogDirectory directory = directory();
        List<Long> bases = directory.bases();
        long base = bases.get(bases.size() - 1);
        disk.delete(directory.indexFile(base));
        disk.syncDirectory(path);
        try (DiskFile file = disk.openToWrite(directory.segmentFile(base))) {
            file.truncate(position - base);
            file.sync();
        }
        open(base, position);
    }

    /** Drops everything, and opens it for {@link #append} at the start of a segment. */
    public void startOverAt(long base) throws IOException {
        deleteFrom(0);
        disk.replace(directory().segmentFile(base), new byte[0]);
        open(base, base);
    }

    public long end() {
        return openTail().written();
    }

    /** {@code base} is that of the master's segment with these bytes. */
    public void append(long base, ByteBuffer bytes) throws IOException {
        Tail open = openTail();
        open.checkRunning();
        if (base != openBase) {
            if (base != open.written()) {
                throw new IOException("The master's segment at " + base + " does not follow the one at " + openBase);
            }
            open.roll();
            openBase = base;
        }
        open.append(bytes);
    }

    public void sync() throws IOException {
        openTail().sync();
    }

    /** A {@link #sync} of what has been appended, for another thread to run while more is. */
    public Sync laterSync() {
        Tail open = openTail();
        return () -> {
            open.sync();
            return open.synced();
        };
    }

    /** Whether a sync has failed, after which the files may show bytes that the disk does not have. */
    public boolean hasFailed() {
        return tail != null && tail.stoppedBy() != null;
    }

    /** Follows the master's retention. What it copied forward is synced first. */
    public void deleteBefore(long base) throws IOException {
        sync();
        directory().deleteBefore(Math.min(base, openBase));
    }

    @Override
    public void close() throws IOException {
        try (Tail open = tail) {
            tail = null;
            if (open != null && open.stoppedBy() == null) {
                open.sync();
            }
        }
    }

    /** The last goes first, so that a crash leaves a beginning of the log, and no hole. */
    private void deleteFrom(long position) throws IOException {
        close();
        LogDirectory directory = directory();
        List<Long> bases = directory.bases();
        for (int i = bases.size() - 1; i >= 0 && bases.get(i) >= position; i--) {
            disk.delete(directory.indexFile(bases.get(i)));
            disk.delete(directory.segmentFile(bases.get(i)));
            disk.syncDirectory(path);
        }
    }

    private void open(long base, long end) throws IOException {
        tail = new Tail(directory(), base, end);
        openBase = base;
    }

    private Tail openTail() {
        return Objects.requireNonNull(tail, "The copy is not open for appending");
    }

    private boolean exists() throws IOException {
        return disk.list(path).contains(Stamp.FILE_NAME);
    }

    private LogDirectory directory() throws IOException {
        return LogDirectory.open(disk, path, damage);
    }
}
