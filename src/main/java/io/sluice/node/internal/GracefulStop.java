package io.sluice.node.internal;

import io.sluice.catalog.Catalog;
import io.sluice.catalog.Membership;
import io.sluice.catalog.ReplicaSet;
import io.sluice.catalog.Succession;
import io.sluice.cluster.QuorumStatus;
import io.sluice.config.Units;
import io.sluice.thread.MonotonicClock;
import io.sluice.thread.Threads;
import java.time.Duration;
import java.util.Collection;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What a stopping node waits for, so that no client notices. Its masters hand over. RocketMQ's remoting clients cannot
 * be told of that, so it goes on forwarding their requests until they have asked for their routes again.
 */
record GracefulStop(ReplicaContext node, Collection<ReplicaRole> roles) {
    private static final Logger LOG = LoggerFactory.getLogger(GracefulStop.class);
    private static final long HAND_OVER_WITHIN_MS = 10_000;
    private static final long QUIET_MS = 3000;

    /**
     * It takes at most 10 s and twice {@code handoverGrace}. The second grace is for a client that missed a refresh.
     */
    void await() {
        Threads.poll(() -> roles.stream().noneMatch(ReplicaRole::isHandingOver), HAND_OVER_WITHIN_MS);

        Duration grace = node.settings().handoverGrace();
        if (!grace.isZero() && isAnyAwaited() && hasRemotingClients()) {
            LOG.info(
                    "Forwarding requests for {} (handoverGrace), until RocketMQ's clients have their new routes",
                    Units.formatDuration(grace));
            Threads.poll(() -> !isAnyAwaited(), 2 * grace.toMillis());
        }
    }

    /** Whether a client may still have this replica as the master in its route. */
    boolean mayHaveClients(ReplicaRole role) {
        long nowMs = MonotonicClock.nowMs();
        long graceMs = node.settings().handoverGrace().toMillis();
        return node.catalog().findBroker(role.broker()) != null
                && (nowMs - role.masterAtMs() < graceMs
                        || nowMs - role.connections().forwardedAtMs() < Math.min(graceMs, QUIET_MS));
    }

    private boolean isAnyAwaited() {
        return roles.stream().anyMatch(role -> mayHaveClients(role) && isServedElsewhere(role.broker()));
    }

    /** When a whole cluster stops, there is nowhere to forward to. */
    private boolean isServedElsewhere(String broker) {
        Catalog now = node.catalog();
        ReplicaSet set = now.replicasOf(broker);
        String master = set.master();
        return master == null
                || now.membershipOf(master).condition() != Membership.Condition.STOPPING
                || new Succession(now, set).handover() != null;
    }

    /** A client that has a route may not have connected here yet, but has asked some name server lately. */
    private boolean hasRemotingClients() {
        if (roles.stream().anyMatch(role -> role.connections().hasRemotingClients())) {
            return true;
        }
        QuorumStatus seen = node.storage().askLeader();
        return seen != null && seen.present().stream().anyMatch(QuorumStatus.Present::routesRemoting);
    }
}
