package io.sluice.broker.api;

/** Messages that went one way: the totals since the broker started, and the rates over about the last minute. */
public record Flow(long messages, long bytes, double messagesPerSecond, double bytesPerSecond) {
    public static final Flow NONE = new Flow(0, 0, 0, 0);

    public Flow plus(Flow other) {
        return new Flow(
                messages + other.messages,
                bytes + other.bytes,
                messagesPerSecond + other.messagesPerSecond,
                bytesPerSecond + other.bytesPerSecond);
    }
}
