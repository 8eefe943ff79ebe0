package io.sluice.cluster.replica;

import io.sluice.catalog.ReplicaSet;
import io.sluice.catalog.ReplicaSet.Standing;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A master's view of its replicas: the high watermark, and which replicas should be in sync. It has no thread, clock or
 * socket, so it can be simulated.
 *
 * <p>The high watermark waits for at least the in-sync replicas in the catalog. The master starts to wait for a replica
 * before it proposes it, and stops only when it has seen the catalog without it. So the next master has every committed
 * record, and this one cannot commit another once the next has stopped fetching.
 */
final class Followers {
    /** A replica that is silent for this long, or takes this long to copy a record, leaves the in-sync replicas. */
    static final long MAX_LAG_MS = 2000;

    /** The master starts to wait for a replica that is this close. Under load it would never catch up completely. */
    static final long NEAR_BYTES = 4 << 20;

    private static final class Follower {
        long run;
        long position = -1;
        long heardMs;

        /** The end of the log at {@code mustReachSinceMs}. */
        long mustReach;

        long mustReachSinceMs;
        boolean joining;

        /** Whether the catalog may be about to make it a member. */
        boolean proposed;
    }

    private final String self;
    private final Map<String, Follower> followers = new TreeMap<>();
    private ReplicaSet set;
    private long written;
    private long highWatermark;
    private long nowMs;

    /** Any of the log up to {@code end} may have been committed by an earlier master. */
    Followers(String self, ReplicaSet set, long end) {
        this.self = self;
        this.set = set;
        this.written = end;
        this.highWatermark = end;
        track();
    }

    /** Takes a later version of the same epoch. */
    void follow(ReplicaSet next) {
        if (next.version() > set.version()) {
            set = next;
            track();
        }
    }

    /** Time passes only here, so that the master's own pause makes nobody look slow. */
    void tick(long elapsedMs) {
        nowMs += elapsedMs;
        followers.values().forEach(follower -> follower.joining &= follower.proposed || !isLate(follower));
    }

    void onWritten(long end) {
        written = end;
        followers.values().forEach(this::advanceTarget);
    }

    /** The replica has the log up to there, as durably as the master asks. */
    void onCopied(String nodeId, long run, long position) {
        Follower follower = followers.get(nodeId);
        if (follower == null || run < follower.run) {
            return;
        }
        follower.run = run;
        follower.position = position;
        follower.heardMs = nowMs;
        if (!isAwaited(nodeId, follower) && written - position <= NEAR_BYTES) {
            follower.joining = true;
            follower.mustReach = position;
        }
        advanceTarget(follower);
    }

    /** Moves the high watermark to {@code end} if every awaited replica has reached it, and returns whether it did. */
    boolean commit(long end) {
        for (Map.Entry<String, Follower> each : followers.entrySet()) {
            if (isAwaited(each.getKey(), each.getValue()) && each.getValue().position < end) {
                return false;
            }
        }
        highWatermark = Math.max(highWatermark, end);
        return true;
    }

    /** What the catalog should be asked to change in {@link #basis}; null if there is no need to ask. */
    @Nullable
    Map<String, Standing> propose() {
        Map<String, Standing> changes = new TreeMap<>();
        boolean inDoubt = false;
        for (ReplicaSet.Replica replica : set.replicas()) {
            Follower follower = followers.get(replica.nodeId());
            if (follower == null || !isAwaited(replica.nodeId(), follower)) {
                continue;
            }
            boolean caughtUp = follower.run == replica.run() && follower.position >= highWatermark;
            if (isLate(follower) && replica.isMember()) {
                changes.put(replica.nodeId(), Standing.BEHIND);
            } else if (!isLate(follower) && caughtUp && replica.standing() != Standing.IN_SYNC) {
                changes.put(replica.nodeId(), Standing.IN_SYNC);
                follower.proposed = true;
            }
            inDoubt |= follower.proposed;
        }
        return changes.isEmpty() && !inDoubt ? null : changes;
    }

    /** Whether it waits for a replica that is late. */
    boolean isHeldUp() {
        return followers.entrySet().stream()
                .anyMatch(each -> isAwaited(each.getKey(), each.getValue()) && isLate(each.getValue()));
    }

    List<String> awaited() {
        return followers.entrySet().stream()
                .filter(each -> isAwaited(each.getKey(), each.getValue()))
                .map(Map.Entry::getKey)
                .toList();
    }

    long basis() {
        return set.version();
    }

    /** The number of in-sync replicas, with the master. */
    long members() {
        return set.replicas().stream().filter(ReplicaSet.Replica::isMember).count();
    }

    long written() {
        return written;
    }

    Map<String, Long> lagBytes() {
        Map<String, Long> lags = new TreeMap<>();
        followers.forEach((nodeId, follower) -> {
            if (follower.position >= 0) {
                lags.put(nodeId, written - follower.position);
            }
        });
        return lags;
    }

    /** With each version, every proposal that was made on an earlier one has been applied or never will be. */
    private void track() {
        followers.keySet().removeIf(nodeId -> set.find(nodeId) == null);
        for (ReplicaSet.Replica replica : set.replicas()) {
            if (!replica.nodeId().equals(self)) {
                Follower follower = followers.computeIfAbsent(replica.nodeId(), first -> new Follower());
                follower.proposed = false;
                follower.joining = false;
                if (follower.run < replica.run()) {
                    follower.run = replica.run();
                    follower.position = -1;
                }
            }
        }
    }

    private boolean isAwaited(String nodeId, Follower follower) {
        return follower.joining || set.standingOf(nodeId) != Standing.BEHIND;
    }

    private boolean isLate(Follower follower) {
        return nowMs - follower.heardMs > MAX_LAG_MS
                || (follower.position < follower.mustReach && nowMs - follower.mustReachSinceMs > MAX_LAG_MS);
    }

    private void advanceTarget(Follower follower) {
        if (follower.position >= follower.mustReach) {
            follower.mustReach = written;
            follower.mustReachSinceMs = nowMs;
        }
    }
}
