package io.sluice.cluster;

import io.sluice.thread.MonotonicClock;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;

/** How often clients have asked this node's name server for a route. */
public record RouteRequests(LongAdder found, LongAdder missing, AtomicLong lastRemotingMs) {
    RouteRequests() {
        this(new LongAdder(), new LongAdder(), new AtomicLong(Long.MIN_VALUE / 2));
    }

    /** For a route that goes to one of RocketMQ's remoting clients, which cannot be told of a change. */
    public void noteRemoting() {
        lastRemotingMs.set(MonotonicClock.nowMs());
    }

    public boolean hasRemotingWithin(Duration time) {
        return MonotonicClock.nowMs() - lastRemotingMs.get() < time.toMillis();
    }
}
