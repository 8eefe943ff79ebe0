package io.sluice.node.internal;

import io.sluice.admin.NodeHealth;
import io.sluice.catalog.Broker;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.Membership;
import io.sluice.catalog.command.RegisterBroker;
import io.sluice.catalog.journal.AuditArchive;
import io.sluice.catalog.journal.CatalogStore;
import io.sluice.catalog.journal.LocalCatalogStore;
import io.sluice.catalog.journal.LocalJournal;
import io.sluice.cluster.ClusterOptions;
import io.sluice.cluster.QuorumStatus;
import io.sluice.cluster.member.ClusterMember;
import io.sluice.cluster.raft.RaftLimits;
import io.sluice.cluster.share.SharedRoutes;
import io.sluice.config.Keys;
import io.sluice.config.Role;
import io.sluice.config.Settings;
import io.sluice.s3.S3Store;
import io.sluice.store.DamageLog;
import io.sluice.store.DataDirectory;
import io.sluice.store.archive.ObjectStore;
import io.sluice.store.log.LogCopy;
import io.sluice.store.log.LogEnd;
import io.sluice.thread.BrokerClock;
import io.sluice.thread.MonotonicClock;
import io.sluice.thread.Threads;
import io.vertx.core.Future;
import java.io.IOException;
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
 * @param sharedArchive null if each log keeps its archive in a folder
 * @param run see {@link Membership#run}
 */
record NodeStorage(
        BrokerClock.Source clocks,
        DataDirectory directory,
        DamageLog damage,
        CatalogStore catalog,
        @Nullable ClusterMember member,
        long run,
        @Nullable ObjectStore sharedArchive) {
    private static final Logger LOG = LoggerFactory.getLogger(NodeStorage.class);

    /** A broker that is following the catalog and takes longer than this is still recovering its log. */
    private static final long ROUTES_WITHIN_MS = 15_000;

    private static final long FIRST_REPLICAS_WITHIN_MS = 5000;

    /** Blocks until the node has joined. What must be closed is added to {@code parts}. */
    static NodeStorage open(
            Settings settings,
            @Nullable ClusterOptions cluster,
            Machine machine,
            Closeables parts,
            NodeHealth health,
            BooleanSupplier cancelled)
            throws IOException {
        DamageLog damage = new DamageLog();
        DataDirectory directory =
                parts.add(DataDirectory.openOrCreate(machine.disk(), settings.get(Keys.STORE_PATH_ROOT_DIR), damage));
        if (cluster == null && directory.isClustered()) {
            throw new IOException(
                    directory.root() + " belongs to a node of a cluster. Start it with its clusterMembers.");
        }
        ObjectStore shared = settings.find(Keys.ARCHIVE_URL).isPresent() ? parts.add(S3Store.open(settings)) : null;
        LocalJournal journal = LocalJournal.open(directory.openCatalog());
        AuditArchive archive = new AuditArchive(machine.disk(), directory.auditPath());
        journal.follow(now -> archive);
        String nodeId = directory.nodeId().toString();
        if (cluster == null) {
            CatalogStore catalog = parts.add(new LocalCatalogStore(journal, journal));
            Blocking.await(catalog.submit(NodeOptions.registration(settings, nodeId, 0)));
            return new NodeStorage(machine.clocks(), directory, damage, catalog, null, 0, shared);
        }

        RegisterBroker broker = null;
        if (cluster.roles().contains(Role.BROKER)) {
            LogEnd end = new LogCopy(directory.disk(), directory.commitLogPath(), damage)
                    .endOf(Integer.MAX_VALUE, Long.MAX_VALUE);
            broker = NodeOptions.registration(settings, nodeId, end.epoch());
        }
        ClusterMember member =
                parts.add(new ClusterMember(cluster, broker, RaftLimits.DEFAULT, directory, journal, damage));
        long run = member.join(
                settings.find(Keys.REPLICATION_FACTOR).orElse(null),
                awaited -> health.enter(NodeHealth.Reason.QUORUM, "It needs " + awaited + "."),
                cancelled);
        return new NodeStorage(machine.clocks(), directory, damage, member.catalog(), member, run, shared);
    }

    String nodeId() {
        return directory.nodeId().toString();
    }

    /** Throws if the node is standalone. */
    ClusterMember cluster() {
        return Objects.requireNonNull(member);
    }

    /** The log of the node's own broker, or its replica of another's. */
    ReplicaLog logOf(String broker, boolean isOwn) {
        return isOwn
                ? new ReplicaLog(this, broker, directory.commitLogPath(), damage)
                : new ReplicaLog(this, broker, directory.placedLogPath(broker), new DamageLog());
    }

    /**
     * Gives the replicas of a broker that is as new as this node a moment to catch up, so that its first messages are
     * not on one disk.
     */
    void awaitFirstReplicas(BooleanSupplier cancelled) {
        Threads.poll(() -> cancelled.getAsBoolean() || !isBeingReplicated(catalog.current()), FIRST_REPLICAS_WITHIN_MS);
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

    /** The cluster as its leader sees it, or null if there is none to ask. It blocks. */
    @Nullable
    QuorumStatus askLeader() {
        return cluster().quorumStatus().exceptionally(failure -> null).join();
    }

    private boolean isBeingReplicated(Catalog now) {
        long hosts = now.members()
                .filter(node -> node.member().roles().contains(Role.BROKER))
                .count();
        return now.brokersOn(nodeId())
                .map(Broker::replicas)
                .anyMatch(set -> set.epoch() == 1
                        && now.policy().factor().appliesTo(set)
                        && set.established()
                                < Math.min(hosts, now.policy().factor().value()));
    }

    /** Without a leader to ask, any may be. */
    private List<String> runningBrokers() {
        QuorumStatus seen = askLeader();
        return catalog.current().brokers().stream()
                .filter(broker -> broker.replicas().master() != null)
                .filter(broker -> seen == null
                        || seen.find(Objects.requireNonNull(broker.replicas().master())) != null)
                .map(Broker::name)
                .toList();
    }
}
