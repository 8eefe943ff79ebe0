package io.sluice.store;

import io.sluice.store.disk.DirectoryLock;
import io.sluice.store.disk.Disk;
import io.sluice.store.format.Damage;
import io.sluice.store.format.LogDirectory;
import io.sluice.store.format.Stamp;
import io.sluice.store.format.UnreadableDataException;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;

/** A node's {@code storePathRootDir}, locked for as long as this is open. */
public final class DataDirectory implements Closeable {
    static final String COMMIT_LOG = "commitlog";
    /** Followed by the broker's name. */
    private static final String PLACED_LOG = COMMIT_LOG + "-";

    static final String CATALOG = "catalog";
    static final String AUDIT = "audit";
    private static final String RAFT = "raft";

    private final Disk disk;
    private final Path root;
    private final Consumer<Damage> damage;
    private final DirectoryLock lock;

    private final UUID nodeId;
    private volatile UUID clusterId;

    private DataDirectory(Disk disk, Path root, Consumer<Damage> damage, boolean create) throws IOException {
        this.disk = disk;
        this.root = root;
        this.damage = damage;
        checkIsOurs(create);
        lock = DirectoryLock.acquire(root);
        try {
            ByteBuffer identity = ByteBuffer.wrap(readIdentity());
            clusterId = new UUID(identity.getLong(), identity.getLong());
            nodeId = new UUID(identity.getLong(), identity.getLong());
        } catch (IOException e) {
            lock.close();
            throw e;
        }
    }

    public static DataDirectory openOrCreate(Disk disk, Path root, Consumer<Damage> damage) throws IOException {
        disk.createDirectory(root);
        return new DataDirectory(disk, root.toAbsolutePath().normalize(), damage, true);
    }

    /** For looking at a stopped node's data. */
    public static DataDirectory openExisting(Disk disk, Path root, Consumer<Damage> damage) throws IOException {
        return new DataDirectory(disk, root.toAbsolutePath().normalize(), damage, false);
    }

    public UUID clusterId() {
        return clusterId;
    }

    /** For a directory that is still empty, and so belongs to no cluster yet. */
    public void joinCluster(UUID id) throws IOException {
        Stamp.write(disk, root, identity(id, nodeId));
        clusterId = id;
    }

    public UUID nodeId() {
        return nodeId;
    }

    public Path root() {
        return root;
    }

    public Disk disk() {
        return disk;
    }

    /** Of the node's own broker. */
    public Path commitLogPath() {
        return root.resolve(COMMIT_LOG);
    }

    /** Of a replica of another node's broker. */
    public Path placedLogPath(String broker) {
        return root.resolve(PLACED_LOG + broker);
    }

    /** The other nodes' brokers that have a log here. */
    public List<String> placedBrokers() throws IOException {
        return placedLogsIn(disk, root).stream()
                .map(name -> name.substring(PLACED_LOG.length()))
                .toList();
    }

    /** The names of their directories. */
    static List<String> placedLogsIn(Disk disk, Path root) throws IOException {
        List<String> names = new ArrayList<>();
        for (String name : disk.list(root)) {
            if (name.startsWith(PLACED_LOG) && disk.list(root.resolve(name)).contains(Stamp.FILE_NAME)) {
                names.add(name);
            }
        }
        return names;
    }

    public Path catalogPath() {
        return root.resolve(CATALOG);
    }

    public Path auditPath() {
        return root.resolve(AUDIT);
    }

    public Path raftPath() {
        return root.resolve(RAFT);
    }

    /** Whether it has joined a cluster, whose catalog it must then never change by itself. */
    public boolean isClustered() throws IOException {
        return disk.list(raftPath()).contains(Stamp.FILE_NAME);
    }

    public LogDirectory openCommitLog() throws IOException {
        return LogDirectory.openOrCreate(disk, commitLogPath(), damage);
    }

    /** A new catalog would hand out the old topics' ids, and with them their messages, so that is refused. */
    public LogDirectory openCatalog() throws IOException {
        LogDirectory catalog = LogDirectory.openOrCreate(disk, catalogPath(), damage);
        if (catalog.bases().isEmpty() && !disk.list(commitLogPath()).isEmpty()) {
            throw new UnreadableDataException(
                    root + " has a commit log but no catalog, so the topics of its messages are unknown. Restore "
                            + catalogPath() + " from a backup.");
        }
        return catalog;
    }

    @Override
    public void close() throws IOException {
        lock.close();
    }

    private void checkIsOurs(boolean create) throws IOException {
        List<String> names = disk.list(root);
        if (names.contains(Stamp.FILE_NAME)) {
            return;
        }
        if (names.contains(COMMIT_LOG) || names.contains(CATALOG)) {
            throw new UnreadableDataException("""
                    %s holds data, but no file named %s. If it is RocketMQ's, Sluice cannot read it and has left it \
                    alone: give storePathRootDir a directory of its own.\
                    """.formatted(root, Stamp.FILE_NAME));
        }
        if (!create) {
            throw new UnreadableDataException(root + " is not a Sluice data directory.");
        }
    }

    private byte[] readIdentity() throws IOException {
        byte[] identity = Stamp.read(disk, root, damage);
        if (identity == null) {
            identity = identity(UUID.randomUUID(), UUID.randomUUID());
            Stamp.write(disk, root, identity);
        }
        return identity;
    }

    private static byte[] identity(UUID cluster, UUID node) {
        ByteBuffer bytes = ByteBuffer.allocate(4 * Long.BYTES);
        for (UUID id : List.of(cluster, node)) {
            bytes.putLong(id.getMostSignificantBits()).putLong(id.getLeastSignificantBits());
        }
        return bytes.array();
    }
}
