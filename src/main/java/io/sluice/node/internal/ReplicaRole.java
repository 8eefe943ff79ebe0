package io.sluice.node.internal;

import io.sluice.broker.operate.StorageProbe;
import io.sluice.catalog.Node;
import io.sluice.catalog.ReplicaSet;
import io.sluice.catalog.ReplicaSet.Standing;
import io.sluice.catalog.RequestContext;
import io.sluice.catalog.command.ChangeInSync;
import io.sluice.catalog.command.Command;
import io.sluice.catalog.command.ElectMaster;
import io.sluice.cluster.QuorumStatus;
import io.sluice.cluster.member.Replicas;
import io.sluice.cluster.replica.Election;
import io.sluice.cluster.replica.Master;
import io.sluice.cluster.replica.ReplicaFetcher;
import io.sluice.cluster.replica.Scrubber;
import io.sluice.config.Keys;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.store.log.LogCopy;
import io.sluice.store.log.Replication;
import io.sluice.thread.Threads;
import java.io.IOException;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gives a clustered node the role that the catalog assigns: master of its broker, a replica that fetches the master's
 * log, or idle while there is no master. One role at a time has the log's files. After {@link #start}, this class's
 * thread owns them.
 */
final class ReplicaRole implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ReplicaRole.class);
    private static final long LOOK_EVERY_MS = 250;
    private static final int LEAVE_ATTEMPTS = 3;

    private final BrokerStarter starter;
    private final NodeStorage nodeStorage;
    private final Replicas replicas;
    private final Master.Options options;
    private final Consumer<String> stopNode;
    private final Semaphore changes = new Semaphore(0);
    private final Thread thread = Threads.daemon("sluice-replica", this::run);
    private ReplicaSet acted = ReplicaSet.NONE;
    private Closeables parts = new Closeables();
    private volatile @Nullable Master master;
    private @Nullable ReplicaFetcher fetcher;
    private volatile boolean closed;

    /** {@code stopNode} is told why, if this node cannot be what the catalog says. */
    ReplicaRole(BrokerStarter starter, Consumer<String> stopNode) {
        this.starter = starter;
        this.nodeStorage = starter.nodeStorage();
        this.replicas = Objects.requireNonNull(nodeStorage.member()).replicas();
        this.options = NodeOptions.master(
                starter.settings().atStart(), starter.settings().nodeId());
        this.stopNode = stopNode;
    }

    /** A node that is the master already serves before this returns. */
    void start() throws IOException {
        nodeStorage.catalog().follow(now -> (after, change) -> onChange());
        act();
        thread.start();
    }

    /** A master answers what is in flight and hands over. Another replica tells it not to wait. */
    @Override
    public void close() throws IOException {
        closed = true;
        changes.release();
        Master starting = master;
        if (starting != null && starter.own().live() == null) {
            starting.close();
        }
        Threads.join(thread);
        boolean clean = parts.close();
        leave();
        if (!clean) {
            throw new IOException("The broker did not stop cleanly");
        }
    }

    private void onChange() {
        Master serving = master;
        if (serving != null) {
            serving.follow(current());
        }
        changes.release();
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
                stopNode.accept("This node's replica of " + options.broker() + " cannot go on: " + e + ".");
            }
        }
    }

    private void act() throws IOException {
        ReplicaSet set = current();
        checkDisk(set);
        boolean sameTerm = set.epoch() == acted.epoch() && Objects.equals(set.master(), acted.master());
        if (set.master() == null ? set.version() == acted.version() : sameTerm) {
            if (options.nodeId().equals(set.master())) {
                standDownIfCutOff(set);
            }
            return;
        }
        endTerm();
        acted = set;
        replicas.report(null);
        if (set.master() == null) {
            report(set);
        } else if (set.master().equals(options.nodeId())) {
            lead(set);
        } else {
            copy(set, set.master());
        }
    }

    private void endTerm() {
        parts.close();
        parts = new Closeables();
        master = null;
        fetcher = null;
    }

    /**
     * Most likely another has been elected, and clients that stayed here would not find it. If not, this node asks for
     * a new epoch until the catalog answers.
     */
    private void standDownIfCutOff(ReplicaSet set) {
        Master serving = master;
        if (serving != null && serving.isCutOff()) {
            LOG.warn("{} stops here: this node reaches neither one of its replicas nor the catalog", options.broker());
            serving.close();
            endTerm();
        }
        if (master == null) {
            Blocking.submit(
                    nodeStorage.catalog(),
                    new ElectMaster(
                            options.broker(),
                            set.version(),
                            options.nodeId(),
                            set.standing(Standing.IN_SYNC),
                            0,
                            false,
                            requestContext("it had been cut off")));
        }
    }

    /**
     * After a failed sync the files cannot be trusted until they are recovered, so a node with other replicas stops.
     */
    private void checkDisk(ReplicaSet set) throws IOException {
        StorageProbe storage = starter.own().storage();
        boolean masterFailed = storage != null && storage.logHasStopped();
        boolean replaceable =
                set.epoch() != acted.epoch() || set.standing(Standing.IN_SYNC).size() > 1;
        if ((masterFailed && replaceable) || (fetcher != null && fetcher.hasFailed())) {
            throw new IOException("its disk has failed a sync");
        }
    }

    private void lead(ReplicaSet set) throws IOException {
        Master next = new Master(options, nodeStorage.catalog(), set);
        master = next;
        next.follow(current());
        if (closed) {
            next.close();
        }
        try {
            starter.start(next, set, parts);
        } catch (Replication.Deposed e) {
            LOG.info("This node did not begin to serve: {}", e.getMessage());
            return;
        }
        if (set.replicas().size() > 1) {
            LOG.info("This node is the master of {}, in epoch {}", options.broker(), set.epoch());
        }
    }

    private void copy(ReplicaSet set, String masterId) throws IOException {
        Node source = nodeStorage.catalog().current().findNode(masterId);
        if (source == null) {
            return; // it has just been removed, and the next version says so
        }
        ReplicaFetcher.Options copying = new ReplicaFetcher.Options(
                options.broker(),
                options.nodeId(),
                nodeStorage.run(),
                set.epoch(),
                starter.settings().atStart().get(Keys.REPLICA_COPY_RATE));
        ReplicaFetcher started = parts.add(new ReplicaFetcher(
                        copying,
                        replicas.at(source.member().address()),
                        nodeStorage.copyOfLog(),
                        () -> current().standingOf(options.nodeId()))
                .start());
        fetcher = started;
        parts.add(new Scrubber(() -> started.hasRejoined() ? nodeStorage.repairableLog() : null).start());
        starter.standBy(options.broker(), options.nodeId(), set, parts);
    }

    /**
     * A replica that was catching up may have a hole, which recovery would take for damage to acknowledged messages.
     */
    private void report(ReplicaSet set) throws IOException {
        try (LogCopy log = nodeStorage.copyOfLog()) {
            long limit = set.standingOf(options.nodeId()) == Standing.BEHIND ? log.wholeUpTo() : Long.MAX_VALUE;
            replicas.report(new QuorumStatus.IdleLog(set.version(), log.endOf(Integer.MAX_VALUE, limit)));
        }
    }

    /** It only saves time: without it, the others notice within seconds. */
    private void leave() {
        for (int attempt = 0; attempt < LEAVE_ATTEMPTS; attempt++) {
            Command command = leaveCommand(current(), requestContext("it is stopping"));
            SluiceException failure = command == null ? null : Blocking.submit(nodeStorage.catalog(), command);
            if (failure == null || failure.code() != ErrorCode.STALE_VERSION) {
                return;
            }
        }
    }

    private @Nullable Command leaveCommand(ReplicaSet set, RequestContext requestContext) {
        ReplicaSet.Replica self = set.find(options.nodeId());
        if (self == null || self.run() != nodeStorage.run() || !self.isMember() || set.master() == null) {
            return null;
        }
        if (!set.master().equals(options.nodeId())) {
            return new ChangeInSync(
                    options.broker(), set.version(), Map.of(options.nodeId(), Standing.BEHIND), requestContext);
        }
        return new Election(set, Set.copyOf(set.standing(Standing.IN_SYNC)), Map.of())
                .decide(options.broker(), requestContext);
    }

    private RequestContext requestContext(String reason) {
        return RequestContext.now("replica of " + options.broker(), "").because(reason);
    }

    private ReplicaSet current() {
        return nodeStorage.catalog().current().replicasOf(options.broker());
    }
}
