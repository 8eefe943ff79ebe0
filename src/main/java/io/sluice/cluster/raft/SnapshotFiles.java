package io.sluice.cluster.raft;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.CatalogJson;
import io.sluice.store.disk.Disk;
import io.sluice.store.format.Damage;
import io.sluice.store.format.UnreadableDataException;
import io.sluice.wire.Bytes;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.ratis.server.protocol.TermIndex;
import org.apache.ratis.server.storage.FileInfo;
import org.apache.ratis.server.storage.RaftStorage;
import org.apache.ratis.statemachine.SnapshotInfo;
import org.apache.ratis.statemachine.SnapshotRetentionPolicy;
import org.apache.ratis.statemachine.StateMachineStorage;
import org.apache.ratis.statemachine.impl.SingleFileSnapshotInfo;
import org.apache.ratis.util.MD5FileUtil;
import org.jspecify.annotations.Nullable;

/**
 * A voter's snapshots. {@code snapshot.TERM_INDEX} holds a CRC32C and then the catalog, as {@link CatalogJson} writes
 * it, with at least every change up to that entry of the log.
 */
final class SnapshotFiles implements StateMachineStorage {
    private static final Pattern NAME = Pattern.compile("snapshot\\.(\\d{1,18})_(\\d{1,18})");
    private static final int KEPT = 2;

    private final Disk disk;
    private final Path directory;
    private volatile @Nullable SingleFileSnapshotInfo latest;

    SnapshotFiles(Disk disk, Path directory) {
        this.disk = disk;
        this.directory = directory;
    }

    boolean isWhole(Consumer<Damage> damage) throws IOException {
        for (SingleFileSnapshotInfo snapshot : newestFirst().stream().limit(1).toList()) {
            Path file = snapshot.getFile().getPath();
            byte[] bytes = disk.readAll(file);
            if (content(bytes) == null) {
                String consequence = "This voter's snapshot is replaced from the other voters.";
                damage.accept(new Damage(Damage.Kind.REDUNDANT, file, 0, bytes.length, consequence));
                return false;
            }
        }
        return true;
    }

    void write(TermIndex entry, Catalog catalog) throws IOException {
        ByteBuf content = Unpooled.wrappedBuffer(CatalogJson.encode(catalog.snapshot()));
        ByteBuf checksum = Unpooled.copyInt(Bytes.crc32c(content, 0, content.readableBytes()));
        Path file = directory.resolve("snapshot." + entry.getTerm() + "_" + entry.getIndex());
        disk.replace(file, ByteBufUtil.getBytes(Unpooled.wrappedBuffer(checksum, content)));
        latest = describe(file, entry);
    }

    /** Reads the newest one on the disk, which may have just come from the leader. */
    @Nullable
    Catalog load() throws IOException {
        SingleFileSnapshotInfo newest = newestFirst().stream().findFirst().orElse(null);
        if (newest == null) {
            return null;
        }
        Path path = newest.getFile().getPath();
        ByteBuf content = content(disk.readAll(path));
        if (content == null) {
            throw new UnreadableDataException(path + " does not match its checksum.");
        }

        latest = newest;
        return new Catalog(CatalogJson.decode(content, Catalog.Snapshot.class));
    }

    @Override
    public @Nullable SnapshotInfo getLatestSnapshot() {
        return latest;
    }

    /** One besides the newest stays, because it may be on its way to another voter. */
    @Override
    public void cleanupOldSnapshots(SnapshotRetentionPolicy ignored) throws IOException {
        for (SingleFileSnapshotInfo old : newestFirst().stream().skip(KEPT).toList()) {
            Path file = old.getFile().getPath();
            disk.delete(file);
            disk.delete(file.resolveSibling(file.getFileName() + MD5FileUtil.MD5_SUFFIX));
        }
    }

    @Override
    public void init(RaftStorage storage) {}

    @Override
    public void format() {}

    private List<SingleFileSnapshotInfo> newestFirst() throws IOException {
        return disk.list(directory).stream()
                .map(NAME::matcher)
                .filter(Matcher::matches)
                .map(name -> describe(
                        directory.resolve(name.group()),
                        TermIndex.valueOf(Long.parseLong(name.group(1)), Long.parseLong(name.group(2)))))
                .sorted(Comparator.comparingLong(SingleFileSnapshotInfo::getIndex)
                        .reversed())
                .toList();
    }

    private static SingleFileSnapshotInfo describe(Path file, TermIndex entry) {
        return new SingleFileSnapshotInfo(new FileInfo(file, null), entry);
    }

    /** Null if it is damaged. */
    private static @Nullable ByteBuf content(byte[] file) {
        ByteBuf bytes = Unpooled.wrappedBuffer(file);
        boolean whole = file.length > Integer.BYTES
                && bytes.readInt() == Bytes.crc32c(bytes, Integer.BYTES, file.length - Integer.BYTES);
        return whole ? bytes : null;
    }
}
