package io.sluice.store.format;

import org.jspecify.annotations.Nullable;

/** What a record holds. The numbers are stored, and never change. */
public enum RecordType {
    /** Messages. */
    BATCH(1),
    /** Nothing: it is written for its header, which says how far the log had been synced, and the running time. */
    MARKER(2),
    /** Nothing: the writer has started, under the epoch in its header. */
    EPOCH(3),
    /** The whole state at this point. Every segment begins with one. */
    SNAPSHOT(4),
    OFFSETS(5),
    LOCKS(6),
    TRIM(7),
    DROP_TOPIC(8),
    /** A change to the catalog; only in its journal. */
    CHANGE(9),
    /** Zeros that keep two copies of a record in different blocks of the disk; only in the catalog's journal. */
    PADDING(10),
    /** Messages that are not due yet, and have no offsets. */
    TIMER(11),
    /** Nothing: the timer that its header names will never fire, because it is damaged or its topic is gone. */
    SKIP_TIMER(12),
    FORGET_TIMERS(13),
    /** A held message, copied forward. */
    KEPT(14),
    /** Only version 0.1.0 wrote it. */
    RELEASE_LISTED(15),
    /** Those of a broadcast member. */
    NAMED_OFFSETS(16),
    EXPIRE_NAMES(17),
    SKIP(18),
    RESET(19),
    DROP_READERS(20),
    /** A half message. A commit is the batch or timer that carries it on. */
    PREPARED(21),
    ROLL_BACK(22),
    CHECKED(23),
    RECALL(24),
    FORGET_RECALLS(25),
    RELEASE(26),
    FORGET_HELD(27),
    /** Nothing: what followed in this segment had expired, and was cut off to make room. The segment is about to go. */
    CUT(28),
    LEASES(31),
    PASS_OVER(32),
    ARCHIVE(33);

    private static final RecordType[] ALL = values();

    private final int number;

    RecordType(int number) {
        this.number = number;
    }

    public boolean hasMessages() {
        return this == BATCH || this == TIMER || this == KEPT || this == PREPARED;
    }

    /** The other types need that field of the header for a time of their own. */
    public boolean hasRunningTime() {
        return !hasMessages() && this != SKIP_TIMER;
    }

    int number() {
        return number;
    }

    static @Nullable RecordType find(int number) {
        for (RecordType type : ALL) {
            if (type.number == number) {
                return type;
            }
        }
        return null;
    }
}
