package io.sluice.node.internal;

import io.sluice.broker.BrokerState;
import io.sluice.broker.ScheduledTasks;
import io.sluice.broker.operate.StorageProbe;
import io.sluice.catalog.Broker;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.Membership;
import io.sluice.catalog.Node;
import io.sluice.catalog.ReplicaSet;
import io.sluice.catalog.command.RegisterBroker;
import io.sluice.catalog.journal.AuditArchive;
import io.sluice.catalog.journal.CatalogStore;
import io.sluice.catalog.journal.LocalCatalogStore;
import io.sluice.catalog.journal.LocalJournal;
import io.sluice.cluster.ClusterOptions;
import io.sluice.cluster.ClusterPorts;
import io.sluice.cluster.QuorumStatus;
import io.sluice.cluster.member.ClusterMember;
import io.sluice.cluster.raft.RaftLimits;
import io.sluice.cluster.share.SharedRoutes;
import io.sluice.config.Keys;
import io.sluice.config.Role;
import io.sluice.config.Settings;
import io.sluice.store.DamageLog;
import io.sluice.store.DataDirectory;
import io.sluice.store.format.LogDirectory;
import io.sluice.store.format.OtherCopy;
import io.sluice.store.log.LogCopy;
import io.sluice.store.log.LogEnd;
import io.sluice.store.log.Replication;
import io.sluice.thread.BrokerClock;
import io.sluice.thread.MonotonicClock;
import io.sluice.thread.Threads;
import io.vertx.core.Future;
import java.io.IOException;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A node's data directory and its catalog, which in a cluster it has caught up with.
 *
 * @param member null if the node is standalone
 * @param run see {@link Membership#run}
 */
record NodeStorage(
        BrokerClock.Source clocks,
        DataDirectory directory,
        DamageLog damage,
        CatalogStore catalog,
        @Nullable ClusterMember member,
        long run) {
    private static final Logger LOG = LoggerFactory.getLogger(NodeStorage.class);

    /** A broker that is following the catalog and takes longer than this is still recovering its log. */
    private static final long ROUTES_WITHIN_MS = 15_000;

    /** Blocks until the node has joined. What must be closed is added to {@code parts}. */
    static NodeStorage open(
            Settings settings,
            @Nullable ClusterOptions cluster,
            Machine machine,
            Closeables parts,
            BooleanSupplier cancelled)
            throws IOException {
        DamageLog damage = new DamageLog();
        DataDirectory directory =
                parts.add(DataDirectory.openOrCreate(machine.disk(), settings.get(Keys.STORE_PATH_ROOT_DIR), damage));
        if (cluster == null && directory.isClustered()) {
            throw new IOException(
                    directory.root() + " belongs to a node of a cluster. Start it with its clusterMembers.");
        }
        LocalJournal journal = LocalJournal.open(directory.openCatalog());
        AuditArchive archive = new AuditArchive(machine.disk(), directory.auditPath());
        journal.follow(now -> archive);
        String nodeId = directory.nodeId().toString();
        if (cluster == null) {
            CatalogStore catalog = parts.add(new LocalCatalogStore(journal, journal));
            Blocking.await(catalog.submit(NodeOptions.registration(settings, nodeId, 0)));
            return new NodeStorage(machine.clocks(), directory, damage, catalog, null, 0);
        }
        ClusterPorts.checkFree(cluster.bindHost(), cluster.address().port());
        ClusterMember member = parts.add(new ClusterMember(cluster, RaftLimits.DEFAULT, directory, journal, damage));
        RegisterBroker broker = null;
        if (cluster.roles().contains(Role.BROKER)) {
            LogEnd end = copyIn(directory, damage).endOf(Integer.MAX_VALUE, Long.MAX_VALUE);
            broker = NodeOptions.registration(settings, nodeId, end.epoch());
        }
        long run = member.join(broker, cancelled);
        return new NodeStorage(machine.clocks(), directory, damage, member.catalog(), member, run);
    }

    /** Blocks while the log recovers. */
    StorageProbe openBroker(LiveSettings live, CatalogStore catalog, Replication replication, Closeables parts)
            throws IOException {
        Settings settings = live.atStart();
        BrokerState broker = BrokerState.open(
                NodeOptions.broker(settings, live::writeGrace),
                catalog,
                directory.openCommitLog().repairedFrom(this::otherCopies),
                NodeOptions.log(settings, clocks, replication),
                Duration.ofMillis(settings.get(Keys.FLUSH_INTERVAL_COMMIT_LOG)));
        StorageProbe probe =
                new StorageProbe(parts.add(broker), directory, damage, settings.get(Keys.DISK_RESERVE_BYTES));
        parts.add(new ScheduledTasks("record its history", List.of(probe::recordHistory)));
        return probe;
    }

    /** Null if the log has no other copy. */
    @Nullable
    LogDirectory repairableLog() throws IOException {
        return otherCopies().isEmpty()
                ? null
                : LogDirectory.open(directory.disk(), directory.commitLogPath(), damage)
                        .repairedFrom(this::otherCopies);
    }

    LogCopy copyOfLog() {
        return copyIn(directory, damage);
    }

    /** Waits until this node has the routes of every broker that the leader sees. */
    void awaitRoutes(SharedRoutes routes, BooleanSupplier cancelled) {
        long untilMs = MonotonicClock.nowMs() + ROUTES_WITHIN_MS;
        List<String> expected = runningBrokers();
        while (!Threads.poll(cancelled, 20) && !routes.isCompleteWith(expected)) {
            if (MonotonicClock.nowMs() > untilMs || Thread.currentThread().isInterrupted()) {
                LOG.warn("Not all of {} are in this node's routes yet. Are its cluster ports open?", expected);
                return;
            }
            expected = runningBrokers();
        }
    }

    void onExpelled(Consumer<String> listener) {
        if (member != null) {
            Future.fromCompletionStage(member.expelled()).onSuccess(listener::accept);
        }
    }

    /** Those in sync come first: the others may not answer. */
    private List<OtherCopy> otherCopies() {
        Catalog now = catalog.current();
        Node self = now.findNode(directory.nodeId().toString());
        if (member == null || self == null || self.broker() == null) {
            return List.of();
        }
        return now.replicasOf(self.broker()).replicas().stream()
                .filter(replica -> !replica.nodeId().equals(self.id()))
                .sorted(Comparator.comparing(ReplicaSet.Replica::standing))
                .map(replica -> member.replicas().copyAt(now.addressOf(replica.nodeId())))
                .toList();
    }

    /** Without a leader to ask, any may be. */
    private List<String> runningBrokers() {
        QuorumStatus seen = Objects.requireNonNull(member)
                .quorumStatus()
                .exceptionally(failure -> null)
                .join();
        return catalog.current().brokers().stream()
                .filter(broker -> broker.replicas().master() != null)
                .filter(broker -> seen == null
                        || seen.find(Objects.requireNonNull(broker.replicas().master())) != null)
                .map(Broker::name)
                .toList();
    }

    private static LogCopy copyIn(DataDirectory directory, DamageLog damage) {
        return new LogCopy(directory.disk(), directory.commitLogPath(), damage);
    }
}
