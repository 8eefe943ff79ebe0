package io.sluice.store.disk;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** An exclusive lock on a data directory. The operating system releases it if the process dies. */
public final class DirectoryLock implements Closeable {
    /** Closing any channel to a file drops the process's lock on it, so a second attempt must not even open one. */
    private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

    private final Path directory;
    private final FileChannel channel;

    private DirectoryLock(Path directory, FileChannel channel) {
        this.directory = directory;
        this.channel = channel;
    }

    public static DirectoryLock acquire(Path directory) throws IOException {
        Path real = directory.toRealPath();
        if (!HELD.add(real)) {
            throw inUse(real);
        }
        try {
            FileChannel channel = FileChannel.open(real.resolve("lock"), WRITE, CREATE);
            if (channel.tryLock() == null) {
                channel.close();
                throw inUse(real);
            }
            return new DirectoryLock(real, channel);
        } catch (IOException e) {
            HELD.remove(real);
            throw e;
        }
    }

    @Override
    public void close() throws IOException {
        if (channel.isOpen()) {
            channel.close();
            HELD.remove(directory);
        }
    }

    private static IOException inUse(Path directory) {
        return new IOException("The data directory " + directory + " is in use by another node. Stop that one first.");
    }
}
