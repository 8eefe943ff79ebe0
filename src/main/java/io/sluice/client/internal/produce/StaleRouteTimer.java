package io.sluice.client.internal.produce;

import io.sluice.model.TopicRoute;
import io.sluice.thread.MonotonicClock;
import org.jspecify.annotations.Nullable;

/**
 * Measures how long brokers have refused sends that a topic's route allows. A broker applies a change before the name
 * servers learn of it, so a short time only means that a new route is coming.
 */
final class StaleRouteTimer {
    /** Long enough to give up on a frozen name server and ask another. */
    private static final long MAX_LAG_MS = 5_000;

    /** A refusal after this long without one restarts the timer. */
    private static final long QUIET_MS = 2_000;

    private @Nullable TopicRoute route;
    private long firstMs;
    private long lastMs;

    void noteRefusal(TopicRoute refused) {
        long nowMs = MonotonicClock.nowMs();
        if (!refused.equals(route) || nowMs - lastMs > QUIET_MS) {
            route = refused;
            firstMs = nowMs;
        }
        lastMs = nowMs;
    }

    /** Whether it has gone on for too long to be lag. */
    boolean hasLasted() {
        return lastMs - firstMs >= MAX_LAG_MS;
    }
}
