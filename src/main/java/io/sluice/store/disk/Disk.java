package io.sluice.store.disk;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;

/**
 * A file system. Every method may block. What was written survives a power cut only after the file's {@link
 * DiskFile#sync}, and a created, renamed or deleted name only after {@link #syncDirectory}.
 */
public interface Disk {
    /** Fills a new file. */
    interface Content {
        void writeTo(DiskFile file) throws IOException;
    }

    DiskFile openToRead(Path file) throws IOException;

    /** Creates the file if it is missing. */
    DiskFile openToWrite(Path file) throws IOException;

    /** For a file that another thread may delete, and that must then stay deleted. */
    DiskFile openToRepair(Path file) throws IOException;

    /** The names in a directory, sorted; none if it is missing. */
    List<String> list(Path directory) throws IOException;

    /** Creates the directory and its parents, durably. */
    void createDirectory(Path directory) throws IOException;

    /** Replaces {@code to}, if it exists, in one step. */
    void rename(Path from, Path to) throws IOException;

    /** Does nothing if the file is missing. */
    void delete(Path file) throws IOException;

    void syncDirectory(Path directory) throws IOException;

    long freeBytes(Path directory) throws IOException;

    /** What is used of the file system that has the directory, and what this process may still use. */
    long totalBytes(Path directory) throws IOException;

    /** Whether a write may fail for want of room: the largest, an index or a snapshot, takes a few tens of MiB. */
    default boolean isNearlyFull(Path directory) throws IOException {
        return freeBytes(directory) < 64 << 20;
    }

    /** For a file that is known to be small. */
    default byte[] readAll(Path file) throws IOException {
        try (DiskFile in = openToRead(file)) {
            byte[] content = new byte[Math.toIntExact(in.size())];
            in.read(ByteBuffer.wrap(content), 0);
            return content;
        }
    }

    /** Durably gives the file this content. After a power cut it has all of it, or is as it was. */
    default void replace(Path file, Content content) throws IOException {
        Path partial = file.resolveSibling(file.getFileName() + ".partial");
        try {
            try (DiskFile out = openToWrite(partial)) {
                out.truncate(0);
                content.writeTo(out);
                out.sync();
            }
            rename(partial, file);
        } finally {
            delete(partial);
        }
        syncDirectory(file.resolveSibling(""));
    }

    default void replace(Path file, byte[] content) throws IOException {
        replace(file, out -> out.write(ByteBuffer.wrap(content), 0));
    }

    /** Opens a directory to no more accounts than another, where the file system has such a notion. */
    default void copyPermissions(Path from, Path to) throws IOException {}
}
