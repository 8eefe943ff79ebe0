package io.sluice.cluster.replica;

import org.jspecify.annotations.Nullable;

/**
 * How many in-sync replicas, with the master, a broker needs to accept a send.
 *
 * @param given the operator's {@code minInSyncReplicas}; null derives it from the number of replicas
 * @param floor the lowest value that may be derived
 */
public record InSyncMinimum(@Nullable Integer given, int floor) {
    /** A majority of two is both, and a second replica must not make a broker less available than one alone. */
    private static final int MAJORITY_FROM = 3;

    int of(int replicas) {
        if (given != null) {
            return given;
        }
        return Math.max(floor, replicas >= MAJORITY_FROM ? replicas / 2 + 1 : 1);
    }
}
