package io.sluice.broker.api;

/**
 * Marks a request as a RocketMQ pop. That client acknowledges unread whatever its own tags do not match, so it is
 * given nothing else.
 *
 * @param retries that its application allows, for a subscription that does not say
 */
public record PopTerms(int retries, Kind kind) {
    public enum Kind {
        UNORDERED,
        /** One message of a queue is out at a time, and one that fails comes again before any later one. */
        ORDERED,
        /** Retries alone, for a pull of {@code %RETRY%group}, in a group of any mode. The leases are not logged. */
        RETRIES
    }

    /** When the message was first popped. */
    public static final String FIRST_POP_TIME = "1ST_POP_TIME";
}
