package io.sluice.cluster.replica;

import io.sluice.catalog.ReplicaSet;
import io.sluice.catalog.ReplicaSet.Standing;
import io.sluice.catalog.RequestContext;
import io.sluice.catalog.command.ElectMaster;
import io.sluice.store.log.LogEnd;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Chooses a new master for a broker. It is a pure function, so it can be simulated.
 *
 * @param running the replicas that have been heard from lately
 * @param logs of those that have stopped copying at this version of the set
 */
public record Election(ReplicaSet set, Set<String> running, Map<String, LogEnd> logs) {
    /** Null if no replica that is running is certain to have every acknowledged message. */
    public @Nullable ElectMaster decide(String broker, Comparator<String> preference, RequestContext cause) {
        List<String> inSync = set.standing(Standing.IN_SYNC).stream()
                .filter(nodeId -> running.contains(nodeId) && !nodeId.equals(set.master()))
                .sorted(preference)
                .toList();
        String chosen = inSync.isEmpty() ? longest() : inSync.get(0);
        int logEpoch = logs.values().stream().mapToInt(LogEnd::epoch).max().orElse(0);
        return chosen == null ? null : new ElectMaster(broker, set.version(), chosen, inSync, logEpoch, false, cause);
    }

    /** If any member's disk has kept what it had, the longest log has it too. So every member must be heard first. */
    private @Nullable String longest() {
        if (!set.haveAllRestarted() || !logs.keySet().containsAll(set.standing(Standing.RESTARTED))) {
            return null;
        }
        Comparator<ReplicaSet.Replica> byLog =
                Comparator.comparing(replica -> logs.getOrDefault(replica.nodeId(), LogEnd.NONE));
        return set.replicas().stream()
                .filter(replica -> logs.containsKey(replica.nodeId()))
                .max(byLog.thenComparing(ReplicaSet.Replica::isMember).thenComparing(ReplicaSet.Replica::isOwn))
                .map(ReplicaSet.Replica::nodeId)
                .orElse(null);
    }
}
