package io.sluice.broker.move;

import java.util.List;

/**
 * How far a broker has got with a shrink.
 *
 * @param graceLeftMs for how much longer the queues take writes
 * @param messages that the queues still hold, read or not
 * @param behind the groups with most left to read, at most {@link #MAX_GROUPS_SHOWN}
 * @param groupsBehind how many there are in all
 * @param timers delayed messages, retries and transactions of a topic that leaves the broker; likewise {@code
 *     deadLetters}
 */
public record RemovalStatus(
        Wait waitsFor,
        long graceLeftMs,
        long messages,
        List<Unread> behind,
        int groupsBehind,
        long timers,
        long deadLetters) {
    public static final int MAX_GROUPS_SHOWN = 20;

    public enum Wait {
        /** Senders may not have heard of the new route yet. */
        GRACE,
        /** The queues hold messages, and no group reads the topic. */
        FIRST_READER,
        READERS,
        /** The topic is leaving the broker, which still has delayed messages or retries for it. */
        TIMERS,

        /** The topic is leaving the broker, which has dead letters of it for an operator to resend or discard. */
        DEAD_LETTERS,
        /** The topic is kept for longer than the log, and the queues' messages have yet to expire. */
        RETENTION,
        /** Nothing is left to read; the catalog has yet to record it. */
        CATALOG
    }

    public record Unread(String group, long messages) {}
}
