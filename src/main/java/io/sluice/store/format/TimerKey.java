package io.sluice.store.format;

/** Identifies a timer, and orders the timers of one segment. */
public record TimerKey(long dueMs, long position) implements Comparable<TimerKey> {
    public static final TimerKey BEFORE_ALL = new TimerKey(0, 0);

    @Override
    public int compareTo(TimerKey other) {
        return dueMs != other.dueMs ? Long.compare(dueMs, other.dueMs) : Long.compare(position, other.position);
    }
}
