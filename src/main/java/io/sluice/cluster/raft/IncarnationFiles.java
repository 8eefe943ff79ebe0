package io.sluice.cluster.raft;

import io.sluice.store.disk.Disk;
import io.sluice.store.disk.DiskFile;
import io.sluice.store.format.Damage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.ratis.util.FileUtils;

/**
 * The files that Ratis stores for one voter incarnation. Ratis syncs no directory, and cannot tell a torn tail from
 * damage, so this class does both.
 *
 * @param root the storage directory that Ratis is given
 */
public record IncarnationFiles(Disk disk, Path root, UUID clusterId) {
    private static final String SEGMENT_PREFIX = "log_";
    private static final String OPEN_SEGMENT_PREFIX = "log_inprogress_";

    /**
     * Cuts off a torn tail, and returns whether the voter still has all that it ever synced. If not, it must never vote
     * again: it would help to elect a leader that lacks changes which this voter had acknowledged.
     */
    public boolean recover(Consumer<Damage> damage) throws IOException {
        List<String> names = disk.list(logDirectory());
        if (!names.contains("raft-meta")) {
            return false;
        }
        boolean whole = new SnapshotFiles(disk, snapshotDirectory()).isWhole(damage);
        for (String name : names) {
            if (name.startsWith(SEGMENT_PREFIX)) {
                Path segment = logDirectory().resolve(name);
                whole &= SegmentCheck.recover(disk, segment, name.startsWith(OPEN_SEGMENT_PREFIX), damage);
            }
        }
        return whole;
    }

    public static void delete(Path root) throws IOException {
        FileUtils.deleteFully(root);
    }

    Path snapshotDirectory() {
        return groupDirectory().resolve("sm");
    }

    /** The names of segments, and of the file with the term and the vote, which is replaced by renaming. */
    void syncLogNames() throws IOException {
        disk.syncDirectory(logDirectory());
    }

    /** Ratis leaves a snapshot that it has received in the page cache. */
    void syncSnapshots() throws IOException {
        for (String name : disk.list(snapshotDirectory())) {
            try (DiskFile file = disk.openToRead(snapshotDirectory().resolve(name))) {
                file.sync();
            }
        }
        syncAllNames();
    }

    void syncAllNames() throws IOException {
        disk.createDirectory(snapshotDirectory());
        for (Path directory : List.of(logDirectory(), snapshotDirectory(), groupDirectory(), root)) {
            disk.syncDirectory(directory);
        }
    }

    private Path logDirectory() {
        return groupDirectory().resolve("current");
    }

    private Path groupDirectory() {
        return root.resolve(clusterId.toString());
    }
}
