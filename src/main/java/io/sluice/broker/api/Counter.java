package io.sluice.broker.api;

/** Names one of a broker's counts of messages. A {@code topicId} of 0 is the whole broker, which has no groups. */
public record Counter(Kind kind, long topicId, long groupId) {
    public enum Kind {
        STORED,
        DELIVERED,
        /** Those that a group's consumers sent back, be it for a retry or as dead letters. */
        FAILED
    }

    /** The recent counts are those from which the flow's rates come. */
    public record Value(Flow flow, long recentMessages, long recentBytes) {
        public static final Value NONE = new Value(Flow.NONE, 0, 0);
    }
}
