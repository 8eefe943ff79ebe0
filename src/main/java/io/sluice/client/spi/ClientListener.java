package io.sluice.client.spi;

import io.sluice.model.SendFailure;
import org.jspecify.annotations.Nullable;

/**
 * Hears of a client's work. It is called on any thread, event loops among them, so it must be quick. What it throws is
 * logged. Names are without the client's namespace. Later versions may add methods, with empty defaults.
 */
public interface ClientListener {
    /** How a delivery was answered. */
    enum Outcome {
        ACKNOWLEDGED,
        /** It failed, and will be delivered again. */
        RETRY,
        /** It failed for the last time, or was rejected. */
        DEAD_LETTER
    }

    /**
     * A send, or the preparing of a transaction, has ended.
     *
     * @param failure null if it was stored. A send that is cancelled ends as unknown.
     */
    default void onSent(String topic, long tookNs, @Nullable SendFailure failure) {}

    /** This many messages are being sent to their broker again. */
    default void onResent(int messages) {}

    /** The application is being given a message. {@code attempt} is 1 unless this is a retry. */
    default void onDelivered(String group, String topic, int attempt) {}

    default void onAnswered(String group, String topic, long tookNs, Outcome outcome) {}
}
