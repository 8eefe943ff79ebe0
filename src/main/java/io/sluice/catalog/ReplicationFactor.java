package io.sluice.catalog;

import org.jspecify.annotations.Nullable;

/**
 * How many replicas each broker is to have.
 *
 * @param founded the default, which was fixed when the cluster was founded
 * @param chosen null until an operator sets {@code replicationFactor}
 */
public record ReplicationFactor(int founded, @Nullable Integer chosen) {
    /** Of a standalone node, and of a cluster that was founded before brokers were replicated by default. */
    public static final ReplicationFactor NONE = new ReplicationFactor(1, null);

    private static final int STANDARD = 3;

    /**
     * For a cluster that is founded by nodes with so many different brokers. Voters without any are there for brokers
     * that join later.
     */
    public static ReplicationFactor foundedWith(long brokers, @Nullable Integer chosen) {
        return new ReplicationFactor(brokers == 0 || brokers >= STANDARD ? STANDARD : 1, chosen);
    }

    public int value() {
        return chosen == null ? founded : chosen;
    }

    /** Whether the catalog adds replicas to this broker, and may place others' replicas on its nodes. */
    public boolean appliesTo(ReplicaSet set) {
        return chosen != null || !set.isLaidOutById();
    }

    /** How many of the broker's replicas should be in sync. */
    public int wantedOf(ReplicaSet set) {
        return Math.max(set.staying().size(), appliesTo(set) ? value() : 1);
    }

    /** Whether the broker is under-replicated. A standalone node's is not. */
    public boolean isShortIn(ReplicaSet set) {
        return !set.replicas().isEmpty()
                && set.standing(ReplicaSet.Standing.IN_SYNC).size() < wantedOf(set);
    }

    public ReplicationFactor choosing(@Nullable Integer factor) {
        return new ReplicationFactor(founded, factor);
    }
}
