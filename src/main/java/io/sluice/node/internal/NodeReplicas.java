package io.sluice.node.internal;

import io.sluice.catalog.Broker;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.Membership;
import io.sluice.catalog.Node;
import io.sluice.catalog.ReplicaSet;
import io.sluice.catalog.RequestContext;
import io.sluice.catalog.command.ReportCondition;
import io.sluice.config.Keys;
import io.sluice.thread.MonotonicClock;
import io.sluice.thread.Threads;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs the replicas that the catalog gives a clustered node, deletes those that it has taken away, and reports the
 * node's condition. After {@link #start}, this class's thread does that.
 */
final class NodeReplicas implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(NodeReplicas.class);
    private static final long LOOK_EVERY_MS = 250;
    private static final long RETRY_PORTS_MS = 2000;
    private static final int REPORT_ATTEMPTS = 2;

    private final ReplicaContext node;
    private final DiskWatch disk;
    private final GracefulStop graceful;
    private final Map<String, ReplicaRole> roles = new ConcurrentSkipListMap<>();
    /** By broker, why its replica could not be started. */
    private final Map<String, String> failures = new HashMap<>();

    private final Semaphore changes = new Semaphore(0);
    private final Thread thread = Threads.daemon("sluice-replicas", this::run);
    private volatile Membership.@Nullable Condition condition;
    private volatile boolean closed;
    private long retryAtMs;

    NodeReplicas(ReplicaContext node) {
        this.node = node;
        this.disk = new DiskWatch(node);
        this.graceful = new GracefulStop(node, roles.values());
    }

    /** If this node is the master of its own broker, that serves before this returns. */
    void start() throws IOException {
        node.storage().catalog().follow(now -> (after, change) -> {
            roles.values().forEach(ReplicaRole::onChange);
            if (!change.brokers().isEmpty() || !change.deletedBrokers().isEmpty()) {
                changes.release();
            }
        });

        String own = node.settings().atStart().get(Keys.BROKER_NAME);
        ReplicaRole first = slotOf(own) == 0 ? open(own, 0) : null;
        thread.start();
        if (first != null) {
            first.start(true);
        }
    }

    /** Hands its masters over, waits for RocketMQ's clients to follow them, and stops every replica. */
    @Override
    public void close() throws IOException {
        closed = true;
        changes.release();
        Threads.join(thread);

        condition = Membership.Condition.STOPPING;
        // A report fails when the leader is lost just then, and the next goes to its successor.
        if (IntStream.range(0, REPORT_ATTEMPTS).anyMatch(attempt -> report())
                && !node.storage().cluster().expelled().isDone()) {
            roles.values().forEach(ReplicaRole::onChange);
            graceful.await();
        }

        Closeables all = new Closeables();
        roles.values().forEach(all::add);
        if (!all.close()) {
            throw new IOException("A broker did not stop cleanly");
        }
    }

    private void run() {
        String reported = "";
        while (!closed) {
            try {
                startAssigned();
                stopUnassigned();
                condition = disk.isFull() ? Membership.Condition.DISK_FULL : null;
                report();
                reported = "";
            } catch (IOException | RuntimeException e) {
                if (!reported.equals(e.toString())) {
                    reported = e.toString();
                    LOG.error("This node could not look after its replicas, and will try again: {}", reported);
                }
            }
            try {
                if (changes.tryAcquire(LOOK_EVERY_MS, TimeUnit.MILLISECONDS)) {
                    changes.drainPermits();
                }
            } catch (InterruptedException e) {
                return;
            }
        }
    }

    /** A port that is taken keeps one replica behind, which raises an alert. It does not stop the node. */
    private void startAssigned() {
        boolean mayRetry = MonotonicClock.nowMs() >= retryAtMs;
        for (Broker broker : node.catalog().brokersOn(node.nodeId()).toList()) {
            String name = broker.name();
            int slot = Objects.requireNonNull(broker.replicas().find(node.nodeId()))
                    .slot();
            boolean isTaken = roles.containsKey(name) || roles.values().stream().anyMatch(role -> role.slot() == slot);
            if (isTaken || (failures.containsKey(name) && !mayRetry)) {
                continue;
            }
            try {
                open(name, slot).start(false);
                failures.remove(name);
            } catch (IOException e) {
                retryAtMs = MonotonicClock.nowMs() + RETRY_PORTS_MS;
                String reason = String.valueOf(e.getMessage());
                if (!reason.equals(failures.put(name, reason))) {
                    LOG.error("This node's replica of {} cannot start, and will be tried again. {}", name, reason);
                }
            }
        }
    }

    /** A replica that was the master keeps its ports for RocketMQ's clients. The node's own log is never deleted. */
    private void stopUnassigned() throws IOException {
        for (ReplicaRole role : List.copyOf(roles.values())) {
            if (slotOf(role.broker()) != role.slot() && !graceful.mayHaveClients(role)) {
                roles.remove(role.broker());
                role.close();
            }
        }

        for (String name : node.storage().directory().placedBrokers()) {
            Broker broker = node.catalog().findBroker(name);
            boolean isElsewhere = broker == null
                    || (broker.replicas().master() != null && broker.replicas().find(node.nodeId()) == null);
            if (isElsewhere && !roles.containsKey(name)) {
                node.storage().logOf(name, false).copy().discard();
                LOG.info("Deleted this node's replica of {}, which the catalog has dropped", name);
            }
        }
    }

    private ReplicaRole open(String broker, int slot) throws IOException {
        ReplicaRole role = new ReplicaRole(node, broker, slot, () -> condition);
        roles.put(broker, role);
        return role;
    }

    /** Returns whether the catalog has it. Only a node that shares a broker with another has reason to tell. */
    private boolean report() {
        Catalog now = node.catalog();
        Node self = now.findNode(node.nodeId());
        if (self == null || self.member().condition() == condition) {
            return self != null;
        }
        boolean isShared = roles.keySet().stream()
                .map(now::replicasOf)
                .anyMatch(set -> set.replicas().size() > 1 || set.find(self.id()) == null);
        RequestContext cause = RequestContext.now("node " + self.member().address(), "");
        return (isShared || condition == null)
                && node.submit(new ReportCondition(self.id(), node.storage().run(), condition, cause)) == null;
    }

    /** -1 if the catalog has no replica of that broker here. */
    private int slotOf(String broker) {
        ReplicaSet.Replica replica = node.catalog().replicasOf(broker).find(node.nodeId());
        return replica == null ? -1 : replica.slot();
    }
}
