package io.sluice.store.log;

import java.time.Duration;
import java.util.Map;

/**
 * How long messages are kept.
 *
 * @param maxBytes the oldest segments go when the log is larger; 0 is no limit
 * @param topicMaxAges by topic id. A topic that keeps its messages for longer than {@code maxAge} is archived.
 * @param topicMaxBytes by topic id, for the log and the archive together
 */
public record RetentionPolicy(
        Duration maxAge, long maxBytes, Map<Long, Duration> topicMaxAges, Map<Long, Long> topicMaxBytes) {
    /** No log gets this old. */
    public static final Duration UNLIMITED = Duration.ofMillis(Long.MAX_VALUE / 4);

    public RetentionPolicy(Duration maxAge, long maxBytes, Map<Long, Duration> topicMaxAges) {
        this(maxAge, maxBytes, topicMaxAges, Map.of());
    }

    public boolean archives(long topicId) {
        return maxAgeMsOf(topicId) > maxAge.toMillis();
    }

    long maxAgeMsOf(long topicId) {
        return topicMaxAges.getOrDefault(topicId, maxAge).toMillis();
    }

    long maxBytesOf(long topicId) {
        return topicMaxBytes.getOrDefault(topicId, Long.MAX_VALUE);
    }
}
