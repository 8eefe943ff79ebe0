package io.sluice.cluster;

import io.sluice.model.Address;
import io.sluice.store.log.LogEnd;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The cluster as its leader sees it.
 *
 * @param voters the incarnations that vote in Raft now, which may be a step behind what the catalog wants
 * @param present the nodes that are following the catalog
 */
public record QuorumStatus(Address leader, List<Long> voters, List<Present> present) {
    /** A node counts as present for this long after its last heartbeat, which is four of them. */
    public static final long PRESENT_FOR_MS = 2000;

    /**
     * @param index of its copy of the catalog
     * @param incarnation of the voter that it is running, if any
     * @param idleLogs by broker, of its replicas that have no master
     * @param hasStarted whether every role of it serves
     * @param routesRemoting whether its name server has lately given a route to one of RocketMQ's remoting clients
     */
    public record Present(
            String nodeId,
            long index,
            long incarnation,
            Map<String, IdleLog> idleLogs,
            boolean hasStarted,
            boolean routesRemoting) {}

    /** Where a replica's log ends, which holds for as long as its {@code ReplicaSet} stays at that version. */
    public record IdleLog(long version, LogEnd end) {}

    public @Nullable Present find(String nodeId) {
        return present.stream()
                .filter(node -> node.nodeId().equals(nodeId))
                .findAny()
                .orElse(null);
    }

    /** Whether voters with these incarnations could elect a leader now. */
    public boolean hasMajorityOf(List<Long> incarnations) {
        return 2
                        * present.stream()
                                .map(Present::incarnation)
                                .distinct()
                                .filter(incarnations::contains)
                                .count()
                > incarnations.size();
    }
}
