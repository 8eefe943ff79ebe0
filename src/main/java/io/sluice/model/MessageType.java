package io.sluice.model;

import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The kinds of message, by RocketMQ's names. A topic may be limited to one. */
public enum MessageType {
    /** For a topic: it takes normal, FIFO, delayed and transactional messages. */
    MIXED,
    NORMAL,
    /** It has a message group. */
    FIFO,
    DELAY,
    TRANSACTION,
    /** It names a lite topic: a child of its topic, which consumers subscribe to by itself. */
    LITE,
    PRIORITY;

    public static MessageType of(Attributes message, boolean isDelayed, boolean isTransactional) {
        if (isTransactional) {
            return TRANSACTION;
        }
        MessageType own = neededBy(message.properties());
        if (own != null) {
            return own;
        }
        if (message.messageGroup() != null) {
            return FIFO;
        }
        return isDelayed ? DELAY : NORMAL;
    }

    /** The type that a topic must have to take a message with these properties; null if {@code MIXED} will do. */
    public static @Nullable MessageType neededBy(Map<String, String> properties) {
        if (properties.containsKey(Attributes.LITE_TOPIC)) {
            return LITE;
        }
        return properties.containsKey(Attributes.PRIORITY) ? PRIORITY : null;
    }

    /** Throws unless a topic of this type takes the message, and would heed its priority. */
    public void checkTakes(String topic, Attributes message, boolean isDelayed, boolean isTransactional) {
        checkTakes(topic, of(message, isDelayed, isTransactional));
        if (message.properties().containsKey(Attributes.PRIORITY)) {
            checkTakes(topic, PRIORITY);
        }
    }

    /** Throws unless a topic of this type takes such a message. */
    public void checkTakes(String topic, MessageType message) {
        MessageType widest = message == LITE || message == PRIORITY ? message : MIXED;
        if (this != message && this != widest) {
            throw ErrorCode.WRONG_TYPE.exception(("The topic '%s' has the message type %s, so it takes no %s message."
                            + " To change that: sluice topic update %s --message-type %s")
                    .formatted(topic, this, message, topic, widest.name().toLowerCase(Locale.ROOT)));
        }
    }
}
