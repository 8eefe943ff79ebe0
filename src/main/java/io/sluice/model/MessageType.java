package io.sluice.model;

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
        if (message.liteTopic() != null) {
            return LITE;
        }
        if (message.properties().containsKey(Attributes.PRIORITY)) {
            return PRIORITY;
        }
        if (message.messageGroup() != null) {
            return FIFO;
        }
        return isDelayed ? DELAY : NORMAL;
    }

    /** Throws unless a topic of this type takes such a message. */
    public void checkTakes(String topic, MessageType message) {
        if (message != this && (this != MIXED || message == LITE || message == PRIORITY)) {
            throw ErrorCode.WRONG_TYPE.exception(
                    "The topic '%s' has the message type %s, so it takes no %s message. See 'sluice topic update'."
                            .formatted(topic, this, message));
        }
    }
}
