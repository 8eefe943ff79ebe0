package io.sluice.cluster.member;

import io.sluice.catalog.Broker;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.Membership;
import io.sluice.catalog.Node;
import io.sluice.catalog.ReplicaSet;
import io.sluice.catalog.ReplicaSet.Standing;
import io.sluice.catalog.RequestContext;
import io.sluice.catalog.Succession;
import io.sluice.catalog.command.ChangeInSync;
import io.sluice.catalog.command.Command;
import io.sluice.catalog.command.ElectMaster;
import io.sluice.catalog.command.PlaceReplicas;
import io.sluice.catalog.command.RemoveNode;
import io.sluice.catalog.command.Transition;
import io.sluice.cluster.QuorumStatus;
import io.sluice.cluster.peer.PeerClient;
import io.sluice.cluster.replica.Election;
import io.sluice.store.log.LogEnd;
import io.sluice.thread.MonotonicClock;
import io.sluice.thread.Threads;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * While this node leads the catalog, it elects a new master for each broker that has lost its own, places replicas, and
 * forgets the drained nodes that have stopped. A wrong suspicion costs a failover, but no message. It has its own
 * thread.
 */
final class Elector implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Elector.class);
    private static final long LOOK_EVERY_MS = 50;
    private static final long GONE_AFTER_MS = 2000;
    /** Longer than a restart takes, so that one does not cost a copy that is under way. */
    private static final long LOST_AFTER_MS = 120_000;
    /** Also without a change to the catalog, since nodes come back. */
    private static final long PLACE_EVERY_MS = 500;

    /** A running node calls the leader more often than this. */
    private static final long OVERDUE_AFTER_MS = PeerBodies.FOLLOW_WAIT_MS + 200;

    private final LocalMember self;
    private final VoterLifecycle lifecycle;
    private final Leader leader;
    private final PeerClient client;
    private final Thread thread = Threads.daemon("sluice-elect", this::run);
    private volatile boolean closed;

    /** How long this node has led without a pause. It cannot judge a silence that is longer. */
    private long watchedMs;

    private long placedIndex;
    private long placeAtMs;

    Elector(LocalMember self, VoterLifecycle lifecycle, Leader leader, PeerClient client) {
        this.self = self;
        this.lifecycle = lifecycle;
        this.leader = leader;
        this.client = client;
    }

    void start() {
        thread.start();
    }

    @Override
    public void close() {
        closed = true;
        Threads.join(thread);
    }

    private void run() {
        while (!closed) {
            long beforeMs = MonotonicClock.nowMs();
            Threads.pause(LOOK_EVERY_MS);
            boolean wasPaused = MonotonicClock.nowMs() - beforeMs > OVERDUE_AFTER_MS;
            watchedMs = lifecycle.leading() == null || wasPaused ? 0 : watchedMs + MonotonicClock.nowMs() - beforeMs;
            Catalog now = self.copy().catalog();
            for (Broker broker : now.brokers()) {
                if (watchedMs > 0 && needsMaster(now, broker.replicas())) {
                    elect(now, broker);
                }
            }
            if (watchedMs > 0) {
                now.members().forEach(this::dropIfDead);
            }
            if (watchedMs > 0 && (now.index() != placedIndex || MonotonicClock.nowMs() >= placeAtMs)) {
                placedIndex = now.index();
                placeAtMs = MonotonicClock.nowMs() + PLACE_EVERY_MS;
                place(now);
            }
        }
    }

    /** Its masters would wait 2 s for it, and every send with them, though nothing listens on its port. */
    private void dropIfDead(Node node) {
        if (leader.silenceOf(node.id()) < OVERDUE_AFTER_MS) {
            return;
        }
        List<Broker> waiting = self.copy()
                .catalog()
                .brokersOn(node.id())
                .filter(broker -> {
                    ReplicaSet set = broker.replicas();
                    return set.standingOf(node.id()) != Standing.BEHIND
                            && set.master() != null
                            && leader.silenceOf(set.master()) < OVERDUE_AFTER_MS;
                })
                .toList();
        if (!waiting.isEmpty() && client.isRefusedBy(node.member().address())) {
            for (Broker broker : waiting) {
                submit(
                        new ChangeInSync(
                                broker.name(),
                                broker.replicas().version(),
                                Map.of(node.id(), Standing.BEHIND),
                                cause("a replica's node has died")),
                        "A dead replica could not be dropped");
            }
        }
    }

    private void place(Catalog now) {
        Set<String> running = leader.heardWithin(OVERDUE_AFTER_MS).stream()
                .map(QuorumStatus.Present::nodeId)
                .collect(Collectors.toSet());
        Set<String> lost = now.members()
                .map(Node::id)
                .filter(id -> Math.min(leader.silenceOf(id), watchedMs) >= LOST_AFTER_MS)
                .collect(Collectors.toSet());
        PlaceReplicas command = new PlaceReplicas(running, lost, cause(""));
        if (command.applyTo(now) instanceof Transition.Applied) {
            submit(command, "Replicas could not be placed");
        }
        now.members()
                .filter(node -> node.member().departure() == Membership.Departure.REMOVING)
                .filter(node -> now.brokersOn(node.id()).findAny().isEmpty())
                .filter(node -> Math.min(leader.silenceOf(node.id()), watchedMs) >= GONE_AFTER_MS)
                .forEach(node -> submit(
                        new RemoveNode(node.id(), cause("it was drained, and has stopped")),
                        "A node could not be removed"));
    }

    private boolean needsMaster(Catalog now, ReplicaSet set) {
        Node master = set.master() == null ? null : now.findNode(set.master());
        if (master == null) {
            return !set.replicas().isEmpty();
        }
        long silentMs = leader.silenceOf(master.id());
        if (set.standing(Standing.IN_SYNC).size() < 2 || silentMs < OVERDUE_AFTER_MS) {
            return false;
        }
        return Math.min(silentMs, watchedMs) >= GONE_AFTER_MS
                || client.isRefusedBy(master.member().address());
    }

    private void elect(Catalog now, Broker broker) {
        ReplicaSet set = broker.replicas();
        Set<String> running = new HashSet<>();
        Map<String, LogEnd> logs = new HashMap<>();
        for (QuorumStatus.Present node : leader.heardWithin(OVERDUE_AFTER_MS)) {
            running.add(node.nodeId());
            QuorumStatus.IdleLog log = node.idleLogs().get(broker.name());
            if (log != null && log.version() == set.version() && set.find(node.nodeId()) != null) {
                logs.put(node.nodeId(), log.end());
            }
        }
        String why = set.master() == null ? "it had no master" : "its master was not heard from";
        ElectMaster command = new Election(set, running, logs)
                .decide(broker.name(), new Succession(now, set).preference(), cause(why));
        if (command != null) {
            submit(command, "A master for " + broker.name() + " could not be elected");
        }
    }

    private void submit(Command command, String failure) {
        try {
            leader.submit(PeerBodies.Submit.of(command, null));
        } catch (IOException | RuntimeException e) {
            LOG.warn("{} yet: {}", failure, e.toString());
        }
    }

    private static RequestContext cause(String reason) {
        return RequestContext.now("the catalog's leader", "").because(reason);
    }
}
