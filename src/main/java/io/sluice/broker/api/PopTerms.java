package io.sluice.broker.api;

/**
 * Marks a request as one of RocketMQ's clients'. They are given only what their own filter accepts, since a pop
 * consumer would acknowledge anything else unread.
 *
 * @param retries that its application allows, for a subscription that does not say
 */
public record PopTerms(int retries, Kind kind) {
    public enum Kind {
        UNORDERED,
        /** One message of a queue is out at a time, and one that fails comes again before any later one. */
        ORDERED,
        /** Retries alone, for a pull of {@code %RETRY%group}, in a group of any mode. The leases are not logged. */
        RETRIES,
        /**
         * A gRPC consumer, which is a named member. It makes its group a shared one, unless that broadcasts. The
         * request's start is when the consumer appeared, and counts as for RocketMQ's other clients.
         */
        GRPC
    }

    /** When the message was first popped. */
    public static final String FIRST_POP_TIME = "1ST_POP_TIME";
}
