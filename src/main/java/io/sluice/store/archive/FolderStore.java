package io.sluice.store.archive;

import io.sluice.store.disk.Disk;
import io.sluice.store.disk.DiskFile;
import io.sluice.store.format.ObjectName;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/** Objects as files, in a folder of the log's directory. It is made when the first comes. */
public record FolderStore(Disk disk, Path path) implements ObjectStore {
    private static final String NAME = "archive";
    private static final String PARTIAL = ".partial";
    private static final int COPY_BYTES = 1 << 20;

    /** An object may use the disk's reserve, since that is how a segment goes. This much stays for the catalog. */
    private static final long FLOOR_BYTES = 16 << 20;

    public static FolderStore in(Disk disk, Path logDirectory) {
        return new FolderStore(disk, logDirectory.resolve(NAME));
    }

    @Override
    public void put(ObjectName name, Content content) throws IOException {
        disk.createDirectory(path);
        disk.replace(fileOf(name), out -> {
            try (InputStream in = content.open()) {
                long at = 0;
                for (byte[] chunk = in.readNBytes(COPY_BYTES); chunk.length > 0; chunk = in.readNBytes(COPY_BYTES)) {
                    if (at > 0 && disk.freeBytes(path) < FLOOR_BYTES) {
                        throw new IOException("The disk has no room for it");
                    }
                    out.write(ByteBuffer.wrap(chunk), at);
                    at += chunk.length;
                }
            }
        });
    }

    @Override
    public byte[] get(ObjectName name, long from, int length) throws IOException {
        try (DiskFile file = disk.openToRead(fileOf(name))) {
            byte[] bytes = new byte[(int) Math.max(0, Math.min(length, file.size() - from))];
            file.read(ByteBuffer.wrap(bytes), from);
            return bytes;
        }
    }

    @Override
    public void delete(ObjectName name) throws IOException {
        disk.delete(fileOf(name));
    }

    /** The folder is one log's alone, so these are all of them. */
    @Override
    public void list(long lineage, Visitor visitor) throws IOException {
        for (ObjectName name : names()) {
            visitor.visit(name);
        }
    }

    @Override
    public String location() {
        return path.toString();
    }

    public Set<ObjectName> names() throws IOException {
        return disk.list(path).stream()
                .map(file -> ObjectName.parse(file.replace('_', '/')))
                .filter(Objects::nonNull)
                .collect(Collectors.toSet());
    }

    /** Deletes what a crash left half written. Nothing may be being put. */
    public void deletePartial() throws IOException {
        for (String file : disk.list(path)) {
            if (file.endsWith(PARTIAL)) {
                disk.delete(path.resolve(file));
            }
        }
    }

    /** Deletes the folder, with all that it has. */
    public void discard() throws IOException {
        for (String file : disk.list(path)) {
            disk.delete(path.resolve(file));
        }
        disk.delete(path);
    }

    public Path fileOf(ObjectName name) {
        return path.resolve(name.key().replace('/', '_'));
    }
}
