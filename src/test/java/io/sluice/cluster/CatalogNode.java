package io.sluice.cluster;

import static org.awaitility.Awaitility.await;

import io.sluice.catalog.Catalog;
import io.sluice.catalog.RequestContext;
import io.sluice.catalog.command.Command;
import io.sluice.catalog.command.CreateGroup;
import io.sluice.catalog.journal.LocalJournal;
import io.sluice.cluster.member.ClusterMember;
import io.sluice.cluster.raft.RaftLimits;
import io.sluice.config.Role;
import io.sluice.model.Address;
import io.sluice.store.DataDirectory;
import io.sluice.store.disk.LocalDisk;
import io.sluice.store.format.Damage;
import io.sluice.testing.TestCluster;
import io.sluice.thread.MonotonicClock;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;

/** A node with nothing but its part in the catalog, which starts in a fraction of a whole node's time. */
final class CatalogNode implements AutoCloseable {
    /** So that a few dozen changes roll segments, take snapshots and purge the log. */
    private static final RaftLimits SMALL = new RaftLimits(40, 8 << 10);

    final Path root;
    final List<Damage> damage = new CopyOnWriteArrayList<>();
    private final ClusterOptions options;
    private DataDirectory directory;
    private ClusterMember member;

    CatalogNode(Path root, Address address, List<Address> seeds) {
        this.root = root;
        this.options = new ClusterOptions("127.0.0.1", address, seeds, List.of(Role.NAMESRV), null, null);
    }

    void start() {
        long untilMs = MonotonicClock.nowMs() + TestCluster.PATIENCE.toMillis();
        try {
            directory = DataDirectory.openOrCreate(new LocalDisk(), root, damage::add);
            member = new ClusterMember(
                    options, null, SMALL, directory, LocalJournal.open(directory.openCatalog()), damage::add);
            member.join(null, awaited -> {}, () -> MonotonicClock.nowMs() > untilMs);
        } catch (IOException e) {
            close();
            throw new UncheckedIOException(e.getMessage(), e);
        }
    }

    Address address() {
        return options.address();
    }

    String id() {
        return directory.nodeId().toString();
    }

    long incarnation() {
        return catalog().findNode(id()).member().incarnation();
    }

    Catalog catalog() {
        return member.catalog().current();
    }

    QuorumStatus quorumStatus() {
        return await().atMost(TestCluster.PATIENCE)
                .ignoreExceptions()
                .until(() -> member.quorumStatus().join(), Objects::nonNull);
    }

    /** Tries until there is a leader, so the command must be one that can be repeated. */
    void change(Command command) {
        await().pollDelay(Duration.ZERO)
                .pollInSameThread()
                .atMost(TestCluster.PATIENCE)
                .ignoreExceptions()
                .until(() -> member.catalog().submit(command).join(), Objects::nonNull);
    }

    /** Without another try. */
    void changeOnce(Command command) {
        member.catalog().submit(command).join();
    }

    void addGroups(String prefix, int count) {
        for (int i = 0; i < count; i++) {
            change(new CreateGroup(prefix + i, RequestContext.now("test", "")));
        }
    }

    /** Of Ratis's, with this in their names. */
    List<Path> raftFiles(String prefix) {
        return walk(root.resolve("raft").toFile())
                .filter(file -> file.getName().startsWith(prefix))
                .map(File::toPath)
                .sorted()
                .toList();
    }

    /** Unlike {@link java.nio.file.Files#walk}, it bears with a running node that deletes a file meanwhile. */
    private static Stream<File> walk(File file) {
        Stream<File> inside = Stream.ofNullable(file.listFiles()).flatMap(Stream::of);
        return Stream.concat(Stream.of(file), inside.flatMap(CatalogNode::walk));
    }

    @Override
    public void close() {
        try {
            if (member != null) {
                member.close();
                directory.close();
                member = null;
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
