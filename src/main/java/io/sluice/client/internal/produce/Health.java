package io.sluice.client.internal.produce;

/** How healthy a broker is, the best first. Messages without a key or a queue go to the healthiest brokers. */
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
