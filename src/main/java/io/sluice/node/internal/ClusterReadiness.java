package io.sluice.node.internal;

import io.sluice.admin.NodeHealth.Reason;
import io.sluice.admin.NodeHealth.Unready;
import io.sluice.catalog.Broker;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.Node;
import io.sluice.catalog.ReplicaSet;
import io.sluice.cluster.QuorumStatus;
import io.sluice.cluster.Serving;
import io.sluice.model.Address;
import io.sluice.thread.Threads;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Says whether a clustered node that serves is also ready, so that the next one may be restarted: the other nodes have
 * reached it, its vote counts, and its replicas are in sync. A thread of its own asks the other nodes, once in a run.
 */
final class ClusterReadiness implements AutoCloseable {
    private static final long ASK_EVERY_MS = 250;

    private final NodeStorage storage;
    private final Serving serving;
    private final Thread thread = Threads.daemon("sluice-ready", this::run);
    private volatile @Nullable Unready peers = new Unready(Reason.PEERS, "");
    private volatile boolean closed;

    ClusterReadiness(NodeStorage storage, Serving serving) {
        this.storage = storage;
        this.serving = serving;
    }

    ClusterReadiness start() {
        thread.start();
        return this;
    }

    /** Null if it is ready. It does not block. */
    @Nullable
    Unready check() {
        Unready unreached = peers;
        if (unreached != null) {
            return unreached;
        }
        List<String> behind = storage.catalog()
                .current()
                .brokersOn(storage.nodeId())
                .filter(this::isAwaited)
                .map(Broker::name)
                .toList();
        return behind.isEmpty()
                ? null
                : new Unready(Reason.REPLICAS, "These are not: " + String.join(", ", behind) + ".");
    }

    @Override
    public void close() {
        closed = true;
    }

    /**
     * A replica that is being added or removed does not count, and nor does one that has no master to copy from. Either
     * would make every node unready at once, and take the brokers that work out of a load balancer.
     */
    private boolean isAwaited(Broker broker) {
        ReplicaSet.Replica own = Objects.requireNonNull(broker.replicas().find(storage.nodeId()));
        ReplicaSet set = broker.replicas();
        boolean isBeingElected = set.master() == null
                && !set.standing(ReplicaSet.Standing.IN_SYNC).isEmpty();
        return own.move() == null
                && own.standing() != ReplicaSet.Standing.IN_SYNC
                && (isBeingElected || serving.findMaster(broker.name()) != null);
    }

    private void run() {
        Set<String> reachedBy = new HashSet<>(Set.of(storage.nodeId()));
        while (!closed && peers != null) {
            peers = askPeers(reachedBy);
            Threads.pause(ASK_EVERY_MS);
        }
    }

    /** Only a voter, or a node that shares a broker with this one, depends on reaching it. */
    private @Nullable Unready askPeers(Set<String> reachedBy) {
        QuorumStatus seen = storage.askLeader();
        Catalog now = storage.catalog().current();
        Node self = now.findNode(storage.nodeId());
        if (seen == null || self == null) {
            return new Unready(Reason.QUORUM, "");
        }

        List<Address> unreached = new ArrayList<>();
        for (Node peer : now.members()
                .filter(node -> seen.find(node.id()) != null && !reachedBy.contains(node.id()))
                .toList()) {
            boolean depends = peer.votes()
                    || now.brokersOn(self.id())
                            .anyMatch(broker -> broker.replicas().find(peer.id()) != null);
            if (!depends || storage.cluster().isReachedBy(peer.member().address())) {
                reachedBy.add(peer.id());
            } else {
                unreached.add(peer.member().address());
            }
        }
        if (!unreached.isEmpty()) {
            return new Unready(
                    Reason.PEERS, "These do not reach it at " + self.member().address() + ": " + unreached + ".");
        }
        boolean counts = !self.votes() || seen.voters().contains(self.member().incarnation());
        return counts ? null : new Unready(Reason.QUORUM, "Its vote does not count yet.");
    }
}
