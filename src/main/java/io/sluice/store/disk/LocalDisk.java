package io.sluice.store.disk;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermission;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The machine's own file system. */
public final class LocalDisk implements Disk {
    private static final boolean WINDOWS = System.getProperty("os.name", "").startsWith("Windows");

    @Override
    public DiskFile openToRead(Path file) throws IOException {
        return new LocalFile(FileChannel.open(file, READ));
    }

    @Override
    public DiskFile openToWrite(Path file) throws IOException {
        return new LocalFile(FileChannel.open(file, READ, WRITE, CREATE));
    }

    @Override
    public DiskFile openToRepair(Path file) throws IOException {
        return new LocalFile(FileChannel.open(file, READ, WRITE));
    }

    @Override
    public List<String> list(Path directory) throws IOException {
        if (Files.notExists(directory)) {
            return List.of();
        }
        try (Stream<Path> files = Files.list(directory)) {
            return files.map(file -> file.getFileName().toString()).sorted().toList();
        }
    }

    @Override
    public void createDirectory(Path directory) throws IOException {
        Path parent = directory.toAbsolutePath().getParent();
        if (parent != null && !Files.isDirectory(directory)) {
            createDirectory(parent);
            Files.createDirectories(directory);
            syncDirectory(parent);
        }
    }

    @Override
    public void rename(Path from, Path to) throws IOException {
        Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
    }

    @Override
    public void delete(Path file) throws IOException {
        Files.deleteIfExists(file);
    }

    @Override
    public void syncDirectory(Path directory) throws IOException {
        if (!WINDOWS) { // where a directory cannot be opened
            try (FileChannel channel = FileChannel.open(directory, READ)) {
                channel.force(true);
            }
        }
    }

    @Override
    public void copyPermissions(Path from, Path to) throws IOException {
        if (Files.getFileStore(to).supportsFileAttributeView("posix")) {
            Set<PosixFilePermission> allowed = new HashSet<>(Files.getPosixFilePermissions(from));
            allowed.add(PosixFilePermission.OWNER_WRITE); // the original may be read-only
            Set<PosixFilePermission> kept = new HashSet<>(Files.getPosixFilePermissions(to));
            if (kept.retainAll(allowed)) {
                Files.setPosixFilePermissions(to, kept);
            }
        }
    }

    @Override
    public long freeBytes(Path directory) {
        // Files.getFileStore would parse the mount table on each call.
        return directory.toFile().getUsableSpace();
    }

    @Override
    public long totalBytes(Path directory) {
        return directory.toFile().getTotalSpace() - directory.toFile().getFreeSpace() + freeBytes(directory);
    }

    private record LocalFile(FileChannel channel) implements DiskFile {
        /** The JDK passes a heap buffer through a direct one of the same size, which each thread then keeps. */
        private static final int MAX_HEAP_TRANSFER_BYTES = 256 << 10;

        @Override
        public long size() throws IOException {
            return channel.size();
        }

        @Override
        public void read(ByteBuffer into, long position) throws IOException {
            for (long at = position; into.hasRemaining(); ) {
                int count = channel.read(nextPart(into), at);
                if (count < 0) {
                    return;
                }
                into.position(into.position() + count);
                at += count;
            }
        }

        @Override
        public void write(ByteBuffer from, long position) throws IOException {
            for (long at = position; from.hasRemaining(); ) {
                int count = channel.write(nextPart(from), at);
                from.position(from.position() + count);
                at += count;
            }
        }

        @Override
        public void truncate(long size) throws IOException {
            channel.truncate(size);
        }

        @Override
        public void sync() throws IOException {
            channel.force(false);
        }

        @Override
        public void close() throws IOException {
            channel.close();
        }

        private static ByteBuffer nextPart(ByteBuffer buffer) {
            int most = buffer.isDirect() ? Integer.MAX_VALUE : MAX_HEAP_TRANSFER_BYTES;
            return buffer.slice(buffer.position(), Math.min(buffer.remaining(), most));
        }
    }
}
