package io.sluice.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.sluice.store.disk.Disk;
import io.sluice.store.disk.DiskFile;
import io.sluice.store.disk.LocalDisk;
import io.sluice.thread.Threads;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** The real disk, on which a test can stall or fail the commit log's syncs, and pretend that space is short. */
public final class TroubledDisk implements Disk {
    public final AtomicInteger reads = new AtomicInteger();
    public final AtomicInteger syncs = new AtomicInteger();
    public final AtomicInteger stalledSyncs = new AtomicInteger();

    /** The names of the threads that have touched a file. */
    public final Set<String> threads = ConcurrentHashMap.newKeySet();

    public volatile long freeBytes = Long.MAX_VALUE / 2;
    public volatile boolean failWrites;
    public volatile boolean failSyncs;
    /** Syncs fail from the first write that has this text. */
    public volatile String fatalText;

    public volatile long syncMs;

    private final String troubled;
    private final Disk real = new LocalDisk();
    private volatile CompletableFuture<Void> gate = CompletableFuture.completedFuture(null);

    public TroubledDisk() {
        this("commitlog");
    }

    /** It troubles the syncs in the directories whose names begin so instead. */
    public TroubledDisk(String troubled) {
        this.troubled = troubled;
    }

    public void stallSyncs() {
        gate = new CompletableFuture<>();
    }

    public void resumeSyncs() {
        gate.complete(null);
    }

    @Override
    public DiskFile openToRead(Path file) throws IOException {
        threads.add(Thread.currentThread().getName());
        reads.incrementAndGet();
        return real.openToRead(file);
    }

    @Override
    public DiskFile openToWrite(Path path) throws IOException {
        threads.add(Thread.currentThread().getName());
        DiskFile file = real.openToWrite(path);
        return path.getParent().getFileName().toString().startsWith(troubled) ? new TroubledFile(file) : file;
    }

    @Override
    public DiskFile openToRepair(Path file) throws IOException {
        threads.add(Thread.currentThread().getName());
        return real.openToRepair(file);
    }

    @Override
    public List<String> list(Path directory) throws IOException {
        return real.list(directory);
    }

    @Override
    public void createDirectory(Path directory) throws IOException {
        real.createDirectory(directory);
    }

    @Override
    public void rename(Path from, Path to) throws IOException {
        real.rename(from, to);
    }

    @Override
    public void delete(Path file) throws IOException {
        real.delete(file);
    }

    @Override
    public void syncDirectory(Path directory) throws IOException {
        real.syncDirectory(directory);
    }

    @Override
    public long freeBytes(Path directory) {
        return freeBytes;
    }

    @Override
    public long totalBytes(Path directory) {
        return freeBytes;
    }

    private final class TroubledFile implements DiskFile {
        private final DiskFile file;

        TroubledFile(DiskFile file) {
            this.file = file;
        }

        @Override
        public long size() throws IOException {
            return file.size();
        }

        @Override
        public void read(ByteBuffer into, long position) throws IOException {
            file.read(into, position);
        }

        @Override
        public void write(ByteBuffer from, long position) throws IOException {
            if (failWrites) {
                throw new IOException("No space left on device");
            }
            if (fatalText != null
                    && ISO_8859_1.decode(from.duplicate()).toString().contains(fatalText)) {
                failSyncs = true;
            }
            file.write(from, position);
        }

        @Override
        public void truncate(long size) throws IOException {
            file.truncate(size);
        }

        @Override
        public void sync() throws IOException {
            if (syncMs > 0) {
                Threads.pause(syncMs);
            }
            if (!gate.isDone()) {
                stalledSyncs.incrementAndGet();
                gate.join();
            }
            if (failSyncs) {
                throw new IOException("Input/output error");
            }
            file.sync();
            syncs.incrementAndGet();
        }

        @Override
        public void close() throws IOException {
            file.close();
        }
    }
}
