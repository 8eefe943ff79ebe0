package io.sluice.store.log;

import java.time.Duration;
import java.util.Map;

/**
 * How long messages are kept.
 *
 * @param maxBytes the oldest segments go when the log is larger; 0 is no limit
 * @param topicMaxAges by topic id, for the topics that keep theirs for less than {@code maxAge}
 */
public record RetentionPolicy(Duration maxAge, long maxBytes, Map<Long, Duration> topicMaxAges) {}
