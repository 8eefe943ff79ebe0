package io.sluice.broker.lease;

/**
 * Marks a request as a RocketMQ pop. That client acknowledges unread whatever its own tags do not match, so it is
 * given nothing else.
 *
 * @param retries that its application allows, for a subscription that does not say
 */
public record PopTerms(int retries) {
    /** When the message was first popped. */
    static final String FIRST_POP_TIME = "1ST_POP_TIME";
}
