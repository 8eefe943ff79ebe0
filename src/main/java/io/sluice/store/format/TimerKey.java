package io.sluice.store.format;

/** Names a timer, and gives the order in which those of one segment leave it. */
public record TimerKey(long dueMs, long position) implements Comparable<TimerKey> {
    public static final TimerKey BEFORE_ALL = new TimerKey(0, 0);

    @Override
    public int compareTo(TimerKey other) {
        return dueMs != other.dueMs ? Long.compare(dueMs, other.dueMs) : Long.compare(position, other.position);
    }
}
