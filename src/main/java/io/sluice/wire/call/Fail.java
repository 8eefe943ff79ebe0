package io.sluice.wire.call;

import io.sluice.wire.Consumption;

/**
 * Hands a message that could not be handled back to its broker, which keeps a copy for a later attempt or as a dead
 * letter. Once that is answered, the member treats the message as acknowledged.
 *
 * @param failures in all, with those that the message's attempts already count
 * @param retryAfterMs {@link Consumption#GIVE_UP} makes it a dead letter
 */
public record Fail(
        int subscription,
        int queue,
        long token,
        long offset,
        @Varint int failures,
        long retryAfterMs,
        String error) implements RecordBody {

    /** A client has at most this many unanswered on a connection. */
    public static final int MAX_IN_FLIGHT = 512;
}
