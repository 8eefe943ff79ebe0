package io.sluice.client.internal.produce;

import io.sluice.client.internal.loop.Deferred;
import io.sluice.client.internal.loop.Loop;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.DoubleSupplier;

/**
 * Rates a reachable broker's health by its responses.
 *
 * <p>A broker is slow while a request has waited for 200 ms, and for four times the usual latency of the fastest other
 * broker. A refusal, or a second late response in a row, lowers its health for one more second. Then it is tried again,
 * because only a write can show that its disk has recovered.
 *
 * <p>Time is counted in ticks of a timer, so that a pause of this process does not count against the broker.
 */
final class LatencyDetector {
    private static final long TICK_MS = 50;
    private static final long MIN_LATE_MS = 200;
    private static final int LATE_FACTOR = 4;
    private static final long PENALTY_MS = 1_000;

    /** How much of the usual latency the newest answer makes up. */
    private static final double SMOOTHING = 0.2;

    private final Deferred nextTick;
    private final DoubleSupplier peersUsualMs;
    private final Runnable onChange;

    /** When each wait began, the oldest first. */
    private final Deque<Long> waits = new ArrayDeque<>();

    private Health health = Health.GOOD;
    private long clockMs;
    private long slowUntilMs;
    private long refusingUntilMs;
    private double usualMs = Double.NaN;
    private boolean lastWasLate;

    LatencyDetector(Loop loop, DoubleSupplier peersUsualMs, Runnable onChange) {
        this.peersUsualMs = peersUsualMs;
        this.onChange = onChange;
        this.nextTick = new Deferred(loop, TICK_MS, this::tick);
    }

    Health health() {
        return health;
    }

    boolean isOverdue() {
        return !waits.isEmpty() && isLate(clockMs - waits.getFirst());
    }

    /** Not a number until it has answered. One answer is timed only to a tick, but their average is not biased. */
    double usualMs() {
        return usualMs;
    }

    /** Starts a wait for a connection or an answer. The result goes to {@link #answered} or {@link #endWait}. */
    long beginWait() {
        waits.addLast(clockMs);
        keepTicking();
        return clockMs;
    }

    void answered(long beganMs) {
        long tookMs = clockMs - beganMs;
        boolean late = isLate(tookMs);
        if (late && lastWasLate) {
            slowUntilMs = clockMs + PENALTY_MS;
        }
        lastWasLate = late;
        usualMs = Double.isNaN(usualMs) ? tookMs : usualMs + SMOOTHING * (tookMs - usualMs);
        endWait(beganMs);
    }

    void endWait(long beganMs) {
        waits.removeFirstOccurrence(beganMs);
        updateHealth();
    }

    /** The broker has refused a batch for a reason that another broker may not have. */
    void refused() {
        refusingUntilMs = clockMs + PENALTY_MS;
        updateHealth();
    }

    private boolean isLate(long waitedMs) {
        return waitedMs >= MIN_LATE_MS && waitedMs >= LATE_FACTOR * peersUsualMs.getAsDouble();
    }

    private void updateHealth() {
        boolean slow = clockMs < slowUntilMs || isOverdue();
        Health now = clockMs < refusingUntilMs ? Health.REFUSING : slow ? Health.SLOW : Health.GOOD;
        if (now != health) {
            health = now;
            onChange.run();
        }
        keepTicking();
    }

    private void keepTicking() {
        if (!waits.isEmpty() || health != Health.GOOD) {
            nextTick.request();
        }
    }

    private void tick() {
        clockMs += TICK_MS;
        updateHealth();
    }
}
