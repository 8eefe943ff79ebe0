package io.sluice.model;

import java.time.Instant;

/**
 * Where a group starts in a topic that it has never consumed. Once it has, it goes on from what it committed.
 *
 * @param timeMs the group gets the messages stored at this time or later
 */
public record StartAt(long timeMs) {
    /** The oldest message that is still retained. */
    public static final StartAt EARLIEST = new StartAt(Long.MIN_VALUE);

    /**
     * The start of the group's subscription if an operator gave one, and otherwise {@link #EARLIEST}. An older broker
     * takes it for a time before every message.
     */
    public static final StartAt DEFAULT = new StartAt(Long.MIN_VALUE + 1);

    /** The first message stored after the group subscribes. */
    public static final StartAt LATEST = new StartAt(Long.MAX_VALUE);

    public static StartAt time(Instant time) {
        return new StartAt(time.toEpochMilli());
    }
}
