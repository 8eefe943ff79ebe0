package io.sluice.cluster.replica;

import org.jspecify.annotations.Nullable;

/**
 * How many replicas, with the master, must be in sync for a send to be taken.
 *
 * @param given the operator's {@code minInSyncReplicas}; null leaves it to the number of replicas
 * @param floor the least that it is then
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
