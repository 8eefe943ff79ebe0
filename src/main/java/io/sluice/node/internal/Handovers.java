package io.sluice.node.internal;

import io.sluice.catalog.Catalog;
import io.sluice.catalog.Membership;
import io.sluice.catalog.ReplicaSet;
import io.sluice.catalog.ReplicaSet.Standing;
import io.sluice.catalog.RequestContext;
import io.sluice.catalog.Succession;
import io.sluice.catalog.command.ChangeInSync;
import io.sluice.catalog.command.Command;
import io.sluice.catalog.command.ElectMaster;
import io.sluice.cluster.QuorumStatus;
import io.sluice.cluster.replica.Election;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.thread.MonotonicClock;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * How one replica gives up being the master, or being in sync. A master first answers all that it has accepted, and
 * only then has its successor elected, so that no send is left with an unknown outcome.
 */
final class Handovers {
    private static final Logger LOG = LoggerFactory.getLogger(Handovers.class);
    private static final int ATTEMPTS = 3;

    /** A node that keeps falling behind does not get its broker back each time. */
    private static final long RETURN_AFTER_MS = 2000;

    private final ReplicaContext node;
    private final String broker;
    private final Supplier<Membership.@Nullable Condition> condition;
    private long unwantedAtMs = MonotonicClock.nowMs();

    Handovers(ReplicaContext node, String broker, Supplier<Membership.@Nullable Condition> condition) {
        this.node = node;
        this.broker = broker;
        this.condition = condition;
    }

    /** For the master. Null if it should stay. */
    Succession.@Nullable Handover find() {
        Catalog now = node.catalog();
        return new Succession(now, now.replicasOf(broker)).handover(condition.get());
    }

    /** For the master, on its own thread, several times a second. */
    void handOverIfDue(Runnable endTerm) {
        Succession.Handover handover = find();
        if (handover == null) {
            unwantedAtMs = MonotonicClock.nowMs();
            return;
        }
        if (handover.reason() == Succession.Reason.RETURN && MonotonicClock.nowMs() - unwantedAtMs < RETURN_AFTER_MS) {
            return;
        }

        // Without a leader nobody could be elected, and the broker is better served from here than not at all.
        QuorumStatus seen = node.storage().askLeader();
        String successor = handover.successors().stream()
                .filter(id -> seen != null && mayTakeOver(seen.find(id), handover.reason()))
                .findFirst()
                .orElse(null);
        ReplicaSet before = current();
        if (successor == null || !node.nodeId().equals(before.master())) {
            return;
        }

        LOG.info("This node hands {} over: {}", broker, handover.reason().text());
        endTerm.run();
        submit(now -> {
            ReplicaSet set = now.replicasOf(broker);
            return set.epoch() == before.epoch()
                    ? election(set, successor, handover.reason().text())
                    : null;
        });
    }

    /** Asks once. Those that are in sync stay so. */
    void elect(ReplicaSet set, String nodeId, String reason) {
        node.submit(election(set, nodeId, reason));
    }

    /** For a replica that has stopped. It only saves time: without it, the others notice within seconds. */
    void leave() {
        RequestContext cause = cause("it is stopping");
        submit(now -> {
            ReplicaSet set = now.replicasOf(broker);
            ReplicaSet.Replica self = set.find(node.nodeId());
            if (self == null || self.run() != node.storage().run() || !self.isMember() || set.master() == null) {
                return null;
            }
            if (!set.master().equals(node.nodeId())) {
                return new ChangeInSync(broker, set.version(), Map.of(node.nodeId(), Standing.BEHIND), cause);
            }
            return new Election(set, Set.copyOf(set.standing(Standing.IN_SYNC)), Map.of())
                    .decide(broker, new Succession(now, set).preference(), cause);
        });
    }

    /** A node that is still starting would be slow to serve, which only an urgent handover is worth. */
    private static boolean mayTakeOver(QuorumStatus.@Nullable Present successor, Succession.Reason reason) {
        return successor != null && (successor.hasStarted() || reason != Succession.Reason.RETURN);
    }

    private ElectMaster election(ReplicaSet set, String nodeId, String reason) {
        return new ElectMaster(broker, set.version(), nodeId, set.standing(Standing.IN_SYNC), 0, false, cause(reason));
    }

    /** The function gives null if nothing is left to do. */
    private void submit(Function<Catalog, @Nullable Command> inCatalog) {
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            Command command = inCatalog.apply(node.catalog());
            SluiceException failure = command == null ? null : node.submit(command);
            if (failure == null || failure.code() != ErrorCode.STALE_VERSION) {
                return;
            }
        }
    }

    private RequestContext cause(String reason) {
        return RequestContext.now("replica of " + broker, "").because(reason);
    }

    private ReplicaSet current() {
        return node.catalog().replicasOf(broker);
    }
}
