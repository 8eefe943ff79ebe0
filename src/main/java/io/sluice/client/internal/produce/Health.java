package io.sluice.client.internal.produce;

/** How fit a broker is for messages that may go anywhere, the fittest first. They go to the fittest that there are. */
enum Health {
    GOOD,

    /** It still answers, but the route calls it offline: it is about to stop, or the name server is cut off. */
    UNLISTED,

    SLOW,
    REFUSING,
    UNREACHABLE;

    boolean isBetterThan(Health other) {
        return compareTo(other) < 0;
    }
}
