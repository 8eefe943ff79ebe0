package io.sluice.node.internal;

import io.sluice.catalog.Broker;
import io.sluice.catalog.Membership;
import io.sluice.catalog.Node;
import io.sluice.catalog.ReplicaSet;
import io.sluice.catalog.ReplicaSet.Standing;
import io.sluice.cluster.QuorumStatus;
import io.sluice.cluster.ReplicaEndpoint;
import io.sluice.cluster.member.Replicas;
import io.sluice.cluster.replica.ArchiveCopier;
import io.sluice.cluster.replica.IndexCopier;
import io.sluice.cluster.replica.ReplicaFetcher;
import io.sluice.cluster.replica.Scrubber;
import io.sluice.config.Keys;
import io.sluice.config.Settings;
import io.sluice.heap.HeapLimit;
import io.sluice.model.Address;
import io.sluice.protocol.BrokerConnections;
import io.sluice.store.log.LogCopy;
import io.sluice.store.log.Replication;
import io.sluice.thread.MonotonicClock;
import io.sluice.thread.Threads;
import java.io.IOException;
import java.util.Objects;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gives one of a clustered node's replicas the role that the catalog assigns: master of its broker, a replica that
 * fetches the master's log, or idle while there is no master. One role at a time has the log's files. After {@link
 * #start}, this class's thread owns them. The replica's ports stay open throughout.
 */
final class ReplicaRole implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ReplicaRole.class);
    private static final long LOOK_EVERY_MS = 250;
    private static final long MAX_FLOOR_BYTES = 64 << 20;

    private final ReplicaContext node;
    private final String broker;
    private final int slot;
    private final ReplicaLog log;
    private final Handovers handovers;
    private final Closeables ports = new Closeables();
    private final BrokerConnections connections;
    private final Semaphore changes = new Semaphore(0);
    private final Thread thread = Threads.daemon("sluice-replica", this::run);

    private ReplicaSet acted = ReplicaSet.NONE;
    private Closeables parts = new Closeables();
    private volatile @Nullable MasterTerm term;
    private final Lock archiveTurn = new ReentrantLock();
    private @Nullable ReplicaFetcher fetcher;
    private volatile long masterAtMs = Long.MIN_VALUE / 2;
    private volatile boolean closed;

    /** Opens the replica's ports, or throws. {@code condition} is the node's, which the catalog may not have yet. */
    ReplicaRole(ReplicaContext node, String broker, int slot, Supplier<Membership.@Nullable Condition> condition)
            throws IOException {
        this.node = node;
        this.broker = broker;
        this.slot = slot;
        this.log = node.storage().logOf(broker, slot == 0);
        this.handovers = new Handovers(node, broker, condition);
        this.connections = node.roles().listen(broker, slot, node.forwarding(), ports);
        ports.add(node.forwarding().add(connections));
        if (slot != 0) {
            ports.add(HeapLimit.shareWithOneMore());
        }

        ReplicaEndpoint endpoint =
                new ReplicaEndpoint(broker, node.nodeId(), node.catalog().index(), connections.addresses());
        node.shared().put(endpoint);
        ports.add(() -> node.shared().remove(endpoint));
    }

    /** With {@code isAwaited}, a replica that is the master already serves before this returns. */
    void start(boolean isAwaited) throws IOException {
        if (isAwaited) {
            act();
        }
        thread.start();
        changes.release();
    }

    String broker() {
        return broker;
    }

    int slot() {
        return slot;
    }

    BrokerConnections connections() {
        return connections;
    }

    /**
     * When it was last the master, by the {@link MonotonicClock}. RocketMQ's clients may still come here for a while.
     */
    long masterAtMs() {
        return term != null ? MonotonicClock.nowMs() : masterAtMs;
    }

    /** Whether it is the master, and has a successor to hand over to. */
    boolean isHandingOver() {
        return node.nodeId().equals(current().master()) && handovers.find() != null;
    }

    /** From any thread, after each change to the catalog. */
    void onChange() {
        MasterTerm serving = term;
        if (serving != null) {
            serving.replication().follow(current());
        }
        changes.release();
    }

    /** Answers what is in flight, and closes the ports. A master gives way to any replica that is in sync. */
    @Override
    public void close() throws IOException {
        closed = true;
        changes.release();
        MasterTerm last = term;
        if (last != null && !last.isServing()) {
            last.replication().close();
        }
        Threads.join(thread);

        last = term;
        if (last != null) {
            last.leaveRoutes();
        }
        boolean clean = ports.close();
        clean &= parts.close();
        node.storage().cluster().replicas().report(broker, null);
        handovers.leave();
        if (!clean) {
            throw new IOException("The broker did not stop cleanly");
        }
    }

    private void run() {
        try {
            while (!closed) {
                if (changes.tryAcquire(LOOK_EVERY_MS, TimeUnit.MILLISECONDS)) {
                    changes.drainPermits();
                }
                if (!closed) {
                    act();
                }
            }
        } catch (IOException | InterruptedException | RuntimeException e) {
            LOG.debug("The replica has failed", e);
            if (!closed) {
                node.stopNode().accept("This node's replica of " + broker + " cannot go on: " + e + ".");
                // The node takes its time to stop, and this broker cannot wait for that.
                endTerm();
                handovers.leave();
            }
        }
    }

    private void act() throws IOException {
        Broker record = node.catalog().findBroker(broker);
        ReplicaSet.Replica self = record == null ? null : record.replicas().find(node.nodeId());
        if (record == null || self == null || self.slot() != slot) {
            endTerm();
            acted = ReplicaSet.NONE;
            return;
        }

        ReplicaSet set = record.replicas();
        checkDisk(set);
        boolean sameTerm = set.epoch() == acted.epoch() && Objects.equals(set.master(), acted.master());
        if (set.master() == null ? set.version() == acted.version() : sameTerm) {
            if (node.nodeId().equals(set.master())) {
                stayOrGo(set);
            }
            return;
        }

        endTerm();
        acted = set;
        if (set.master() == null) {
            report(set);
        } else if (set.master().equals(node.nodeId())) {
            lead(record);
        } else {
            copy(set, self, set.master());
        }
    }

    private void endTerm() {
        parts.close();
        parts = new Closeables();
        masterAtMs = masterAtMs();
        term = null;
        fetcher = null;
        node.storage().cluster().replicas().report(broker, null);
    }

    /**
     * A master that is cut off has most likely been replaced, and clients that stayed here would not find the other.
     * If it has not, or a handover has failed, this node asks for a new epoch until the catalog answers.
     */
    private void stayOrGo(ReplicaSet set) {
        MasterTerm serving = term;
        if (serving == null) {
            handovers.elect(set, node.nodeId(), "it had stopped serving");
        } else if (serving.replication().isCutOff()) {
            LOG.warn("{} stops here: this node reaches neither one of its replicas nor the catalog", broker);
            serving.replication().close();
            endTerm();
        } else {
            handovers.handOverIfDue(() -> {
                serving.prepareHandover();
                endTerm();
            });
        }
    }

    /**
     * After a failed sync the files cannot be trusted until they are recovered, so a node with other replicas stops.
     */
    private void checkDisk(ReplicaSet set) throws IOException {
        MasterTerm serving = term;
        boolean replaceable =
                set.epoch() != acted.epoch() || set.standing(Standing.IN_SYNC).size() > 1;
        if ((serving != null && serving.hasStopped() && replaceable) || (fetcher != null && fetcher.hasFailed())) {
            throw new IOException("its disk has failed a sync");
        }
    }

    private void lead(Broker record) throws IOException {
        MasterTerm next = parts.add(new MasterTerm(node, record));
        term = next;
        next.replication().follow(current());
        if (closed) {
            next.replication().close();
        }

        try {
            next.start(log, connections);
        } catch (Replication.Deposed e) {
            LOG.info("This node did not begin to serve {}: {}", broker, e.getMessage());
            return;
        }
        if (record.replicas().replicas().size() > 1) {
            LOG.info(
                    "This node is the master of {}, in epoch {}",
                    broker,
                    record.replicas().epoch());
        }
    }

    private void copy(ReplicaSet set, ReplicaSet.Replica self, String masterId) {
        Node source = node.catalog().findNode(masterId);
        if (source == null) {
            return; // it has just been removed, and the next version says so
        }

        Settings settings = node.settings().atStart();
        ReplicaFetcher.Options copying = new ReplicaFetcher.Options(
                broker,
                node.nodeId(),
                node.storage().run(),
                set.epoch(),
                settings.get(Keys.REPLICA_COPY_RATE),
                Math.min(settings.get(Keys.DISK_RESERVE_BYTES) / 4, MAX_FLOOR_BYTES),
                !self.isOwn() && self.move() == ReplicaSet.Move.ADDING);
        Replicas replicas = node.storage().cluster().replicas();
        Address master = source.member().address();
        ReplicaFetcher started = parts.add(new ReplicaFetcher(
                        copying,
                        replicas.at(master),
                        log.copy(),
                        () -> current().standingOf(node.nodeId()))
                .start());
        fetcher = started;
        parts.add(node.disk().add(broker, started::committedBytes));
        parts.add(new IndexCopier(replicas.indexesAt(broker, master), log.copy(), started::hasRejoined).start());
        parts.add(new ArchiveCopier(
                        copying,
                        replicas.at(master),
                        replicas.archiveAt(broker, master),
                        log.copy(),
                        started::hasRejoined)
                .start(archiveTurn));
        parts.add(new Scrubber(() -> started.hasRejoined() ? log.repairable() : null).start());
    }

    /**
     * A replica that was catching up may have a hole, which recovery would take for damage to acknowledged messages.
     */
    private void report(ReplicaSet set) throws IOException {
        try (LogCopy copy = log.copy()) {
            long limit = set.standingOf(node.nodeId()) == Standing.BEHIND ? copy.wholeUpTo() : Long.MAX_VALUE;
            node.storage()
                    .cluster()
                    .replicas()
                    .report(broker, new QuorumStatus.IdleLog(set.version(), copy.endOf(Integer.MAX_VALUE, limit)));
        }
    }

    private ReplicaSet current() {
        return node.catalog().replicasOf(broker);
    }
}
