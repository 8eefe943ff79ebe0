package io.sluice.catalog;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The replicas of one broker's log, and which of them is the master. A member is a replica that is not {@code BEHIND}:
 * it has every record below the high watermark.
 *
 * @param version the index of the change that last wrote this. Commands name it, so none acts on a stale view.
 * @param master a node's id; null from when the master restarts or is removed until the next is elected
 * @param epoch that the master writes with; higher for each
 * @param electedAt the index of the change that made it master
 * @param replicas in the order of their {@code brokerId}s
 */
public record ReplicaSet(long version, @Nullable String master, int epoch, long electedAt, List<Replica> replicas) {
    public static final int MAX_REPLICAS = 16;
    public static final ReplicaSet NONE = new ReplicaSet(0, null, 0, 0, List.of());

    public enum Standing {
        IN_SYNC,
        /** It was in sync when it stopped. Nobody knows yet whether its disk has kept everything. */
        RESTARTED,
        BEHIND
    }

    /** {@code run} is as in {@link Membership}. */
    public record Replica(String nodeId, int brokerId, long run, Standing standing) {
        public boolean isMember() {
            return standing != Standing.BEHIND;
        }
    }

    public @Nullable Replica find(String nodeId) {
        return replicas.stream()
                .filter(replica -> replica.nodeId.equals(nodeId))
                .findAny()
                .orElse(null);
    }

    public Standing standingOf(String nodeId) {
        Replica replica = find(nodeId);
        return replica == null ? Standing.BEHIND : replica.standing;
    }

    /** The nodes' ids. */
    public List<String> standing(Standing standing) {
        return replicas.stream()
                .filter(replica -> replica.standing == standing)
                .map(Replica::nodeId)
                .toList();
    }

    /** Whether there are members, and none has been running all along. Only their logs can then tell which is whole. */
    public boolean haveAllRestarted() {
        return standing(Standing.IN_SYNC).isEmpty()
                && !standing(Standing.RESTARTED).isEmpty();
    }

    /**
     * A node has started. A broker's first master is the node with id 0, which may bring a log of its own. After that,
     * only a broker's only replica is master just by starting.
     *
     * @param logEpoch the highest in its log
     */
    public ReplicaSet joined(long index, String nodeId, int brokerId, int logEpoch) {
        Standing standing = standingOf(nodeId) == Standing.BEHIND ? Standing.BEHIND : Standing.RESTARTED;
        ReplicaSet others = without(index, nodeId);
        List<Replica> all = Stream.concat(
                        others.replicas.stream(), Stream.of(new Replica(nodeId, brokerId, index, standing)))
                .sorted(Comparator.comparingInt(Replica::brokerId))
                .toList();
        ReplicaSet next = new ReplicaSet(index, others.master, epoch, electedAt, all);
        boolean leads = epoch == 0 ? brokerId == 0 : all.size() == 1;
        return leads ? next.elected(index, nodeId, List.of(), logEpoch) : next;
    }

    public ReplicaSet without(long index, String nodeId) {
        return new ReplicaSet(
                index,
                nodeId.equals(master) ? null : master,
                epoch,
                electedAt,
                replicas.stream()
                        .filter(replica -> !replica.nodeId.equals(nodeId))
                        .toList());
    }

    /** Only the new master and {@code others} stay in sync. */
    public ReplicaSet elected(long index, String nodeId, List<String> others, int logEpoch) {
        List<Replica> all = ranked(each ->
                each.nodeId.equals(nodeId) || others.contains(each.nodeId) ? Standing.IN_SYNC : Standing.BEHIND);
        return new ReplicaSet(index, nodeId, Math.max(epoch, logEpoch) + 1, index, all);
    }

    public ReplicaSet with(long index, Map<String, Standing> standings) {
        return new ReplicaSet(
                index, master, epoch, electedAt, ranked(each -> standings.getOrDefault(each.nodeId, each.standing)));
    }

    private List<Replica> ranked(Function<Replica, Standing> standing) {
        return replicas.stream()
                .map(each -> new Replica(each.nodeId, each.brokerId, each.run, standing.apply(each)))
                .toList();
    }
}
