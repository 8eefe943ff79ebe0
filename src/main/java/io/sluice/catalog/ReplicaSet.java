package io.sluice.catalog;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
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
 * @param chosen the node that an operator wants as the master. It is forgotten when that node is no longer in sync, or
 *     when one of the broker's own nodes starts.
 */
public record ReplicaSet(
        long version,
        @Nullable String master,
        int epoch,
        long electedAt,
        List<Replica> replicas,
        @Nullable String chosen) {
    public static final int MAX_REPLICAS = 16;
    /** The most replicas of other nodes' brokers that one node holds. */
    public static final int MAX_SLOT = 15;

    public static final ReplicaSet NONE = new ReplicaSet(0, null, 0, 0, List.of(), null);

    public enum Standing {
        IN_SYNC,
        /** It was in sync when it stopped. Nobody knows yet whether its disk has kept everything. */
        RESTARTED,
        BEHIND
    }

    /** A replica's part in a reassignment. */
    public enum Move {
        /** It has never been in sync, so the broker does not count on it yet. */
        ADDING,
        /** It is dropped once the replicas that stay are in sync. */
        REMOVING
    }

    /**
     * @param run as in {@link Membership}
     * @param slot 0 on a node whose own broker this is. Otherwise the catalog has placed it there, and its ports follow
     *     from this number.
     */
    public record Replica(
            String nodeId,
            int brokerId,
            long run,
            Standing standing,
            int slot,
            @Nullable Move move) {
        public boolean isMember() {
            return standing != Standing.BEHIND;
        }

        public boolean isOwn() {
            return slot == 0;
        }

        public boolean stays() {
            return move != Move.REMOVING;
        }

        public Replica moving(@Nullable Move next) {
            return new Replica(nodeId, brokerId, run, standing, slot, next);
        }

        private Replica ranked(Standing next) {
            boolean hasArrived = next == Standing.IN_SYNC && move == Move.ADDING;
            return new Replica(nodeId, brokerId, run, next, slot, hasArrived ? null : move);
        }
    }

    public ReplicaSet {
        String wanted = chosen;
        chosen = replicas.stream().anyMatch(each -> each.nodeId.equals(wanted) && each.standing == Standing.IN_SYNC)
                ? wanted
                : null;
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

    /** How many replicas the broker counts on, which is all but those that are being added. */
    public int established() {
        return (int)
                replicas.stream().filter(replica -> replica.move != Move.ADDING).count();
    }

    public List<Replica> staying() {
        return replicas.stream().filter(Replica::stays).toList();
    }

    /** Whether an operator has given it replicas, by starting nodes with its name and other {@code brokerId}s. */
    public boolean isLaidOutById() {
        return replicas.stream().anyMatch(replica -> replica.isOwn() && replica.brokerId > 0);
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
     * @param as what the node is to be. Its standing and its run are worked out here.
     * @param logEpoch the highest in its log
     */
    public ReplicaSet joined(long index, Replica as, int logEpoch) {
        Standing standing = standingOf(as.nodeId) == Standing.BEHIND ? Standing.BEHIND : Standing.RESTARTED;
        ReplicaSet next = without(index, as.nodeId)
                .with(index, new Replica(as.nodeId, as.brokerId, index, standing, as.slot, as.move))
                .choosing(index, as.isOwn() ? null : chosen);
        boolean leads = epoch == 0 ? as.brokerId == 0 : next.replicas.size() == 1;
        return leads ? next.elected(index, as.nodeId, List.of(), logEpoch) : next;
    }

    /** Adds the replica, or replaces that node's. A placed replica gives up its id to a node whose setting it is. */
    public ReplicaSet with(long index, Replica replica) {
        Stream<Replica> others = replicas.stream()
                .filter(each -> !each.nodeId.equals(replica.nodeId))
                .map(each -> each.brokerId != replica.brokerId
                        ? each
                        : new Replica(each.nodeId, freeBrokerId(), each.run, each.standing, each.slot, each.move));
        List<Replica> all = Stream.concat(others, Stream.of(replica))
                .sorted(Comparator.comparingInt(Replica::brokerId))
                .toList();
        return new ReplicaSet(index, master, epoch, electedAt, all, chosen);
    }

    /** The lowest above 0. */
    public int freeBrokerId() {
        return IntStream.iterate(1, id -> id + 1)
                .filter(id -> replicas.stream().noneMatch(each -> each.brokerId == id))
                .findFirst()
                .orElseThrow();
    }

    public ReplicaSet without(long index, String nodeId) {
        List<Replica> others = replicas.stream()
                .filter(replica -> !replica.nodeId.equals(nodeId))
                .toList();
        return new ReplicaSet(index, nodeId.equals(master) ? null : master, epoch, electedAt, others, chosen);
    }

    /** Only the new master and {@code others} stay in sync. */
    public ReplicaSet elected(long index, String nodeId, List<String> others, int logEpoch) {
        List<Replica> all = ranked(each ->
                each.nodeId.equals(nodeId) || others.contains(each.nodeId) ? Standing.IN_SYNC : Standing.BEHIND);
        return new ReplicaSet(
                index, nodeId, Math.max(epoch, logEpoch) + 1, index, all, nodeId.equals(chosen) ? chosen : null);
    }

    public ReplicaSet choosing(long index, @Nullable String nodeId) {
        return new ReplicaSet(index, master, epoch, electedAt, replicas, nodeId);
    }

    public ReplicaSet with(long index, Map<String, Standing> standings) {
        return new ReplicaSet(
                index,
                master,
                epoch,
                electedAt,
                ranked(each -> standings.getOrDefault(each.nodeId, each.standing)),
                chosen);
    }

    private List<Replica> ranked(Function<Replica, Standing> standing) {
        return replicas.stream().map(each -> each.ranked(standing.apply(each))).toList();
    }
}
