package io.sluice.thread;

import java.time.Instant;
import java.time.InstantSource;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A broker's two times, which a wrong system clock must not disturb. Any thread may use it.
 *
 * <p>The <em>time of day</em> is for store times and due times. It follows the system clock, except through a jump:
 * then it goes on from where it was, and takes the new time only once that has held for ten minutes.
 *
 * <p>The <em>running time</em> is for whatever expires. It advances only while a broker has the log open, and never
 * jumps. The time between two runs is left out, since nothing tells it from a clock that was set forward.
 */
public final class BrokerClock implements InstantSource {
    /** A smaller step is an ordinary correction, and is followed at once. */
    public static final long TOLERANCE_MS = 10_000;

    private static final long PROBATION_MS = 600_000;
    private static final long REPORT_FOR_MS = 3_600_000;

    /** The system's clocks. {@code monotonicMs} never jumps, and has any origin. */
    public record Source(LongSupplier wallMs, LongSupplier monotonicMs) {
        public static final Source SYSTEM = new Source(System::currentTimeMillis, MonotonicClock::nowMs);
    }

    /**
     * The system clock's latest jump.
     *
     * @param byMs negative if it went back
     */
    public record Jump(long byMs, Outcome outcome) {}

    /** What has come of a jump. */
    public enum Outcome {
        /** The broker keeps its own time for now. */
        IGNORED,
        /** The system clock has come back to the broker's time. */
        UNDONE,
        FOLLOWED
    }

    private record Reading(long wallMs, long timeMs) {}

    private final Source source;
    private final long startMonotonicMs;
    private final long startRunningMs;

    /** The log's last store time, which the true time at the start cannot have been before. */
    private final long logEndMs;

    private volatile Reading last;

    /** The time of day, and the system clock as it was last read, each minus the monotonic clock. */
    private long offsetMs;

    private long wallOffsetMs;
    private long jumpedByMs;
    private Outcome outcome = Outcome.FOLLOWED;
    private long jumpedAtMonotonicMs;

    /** Goes on from a log's last store time and running time, which are 0 for a new log. */
    public BrokerClock(Source source, long logEndMs, long runningMs) {
        long wallMs = source.wallMs.getAsLong();
        this.source = source;
        this.startMonotonicMs = source.monotonicMs.getAsLong();
        this.startRunningMs = runningMs == 0 ? wallMs : runningMs;
        this.logEndMs = logEndMs == 0 ? wallMs : logEndMs;
        this.last = new Reading(wallMs, wallMs);
        this.offsetMs = wallMs - startMonotonicMs;
        this.wallOffsetMs = offsetMs;
        this.jumpedByMs = wallMs < logEndMs - TOLERANCE_MS ? wallMs - logEndMs : 0;
        this.jumpedAtMonotonicMs = startMonotonicMs;
    }

    /** The time of day. Within one millisecond of the system clock it costs no more than that does. */
    @Override
    public long millis() {
        Reading known = last;
        return source.wallMs.getAsLong() == known.wallMs ? known.timeMs : read();
    }

    @Override
    public Instant instant() {
        return Instant.ofEpochMilli(millis());
    }

    /** Only differences mean anything. It begins at the time of day when the log is created. */
    public long runningMs() {
        return startRunningMs + source.monotonicMs.getAsLong() - startMonotonicMs;
    }

    /** Null if there has been none for an hour. */
    public synchronized @Nullable Jump recentJump() {
        read();
        boolean isRecent = jumpedByMs != 0 && source.monotonicMs.getAsLong() - jumpedAtMonotonicMs < REPORT_FOR_MS;
        return isRecent ? new Jump(jumpedByMs, outcome) : null;
    }

    /** For a start so long after the log's end that the system clock is as likely to be wrong. */
    public synchronized void reportJump(long byMs) {
        jumpedByMs = byMs;
    }

    private synchronized long read() {
        long monotonicMs;
        long wallMs;
        do { // a pause between the two readings would look like a jump
            monotonicMs = source.monotonicMs.getAsLong();
            wallMs = source.wallMs.getAsLong();
        } while (source.monotonicMs.getAsLong() - monotonicMs > 1);
        long stepMs = wallMs - monotonicMs - wallOffsetMs;
        wallOffsetMs += stepMs;
        boolean agrees = Math.abs(wallOffsetMs - offsetMs) <= TOLERANCE_MS;
        if (Math.abs(stepMs) > TOLERANCE_MS) {
            jumpedByMs = agrees ? jumpedByMs : wallOffsetMs - offsetMs;
            outcome = agrees ? Outcome.UNDONE : Outcome.IGNORED;
            jumpedAtMonotonicMs = monotonicMs;
        }
        if (agrees || monotonicMs - jumpedAtMonotonicMs >= PROBATION_MS || correctsTheStart(monotonicMs)) {
            outcome = outcome == Outcome.IGNORED ? Outcome.FOLLOWED : outcome;
            offsetMs = wallOffsetMs;
        }
        last = new Reading(wallMs, monotonicMs + offsetMs);
        return last.timeMs;
    }

    /** A machine may boot with a wrong clock, and set it soon after. The time that fits the log better is believed. */
    private boolean correctsTheStart(long monotonicMs) {
        long earliestOffsetMs = logEndMs - startMonotonicMs - TOLERANCE_MS;
        return monotonicMs - startMonotonicMs < PROBATION_MS
                && wallOffsetMs >= earliestOffsetMs
                && (offsetMs < earliestOffsetMs || wallOffsetMs < offsetMs);
    }
}
