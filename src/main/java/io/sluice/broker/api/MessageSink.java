package io.sluice.broker.api;

import io.sluice.model.SluiceException;

/** Encodes the messages of one response. It is called on any thread, one at a time. */
public interface MessageSink {
    /** Comes before the first message, if the broker can estimate what will follow. */
    default void expect(int messages, int storedBytes) {}

    /**
     * Returns the bytes that the message has added. If its client could not read it, this throws a {@link
     * SluiceException} and adds nothing; for a group the message then becomes a dead letter.
     */
    int add(QueuedMessage message);
}
