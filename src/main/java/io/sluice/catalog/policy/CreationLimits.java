package io.sluice.catalog.policy;

/**
 * Bounds on new topics.
 *
 * @param maxTopics however they are created, without the system's
 * @param maxPerMinute of those that first sends create
 */
public record CreationLimits(long version, int maxTopics, int maxPerMinute) {
    public static final int MAX_TOPICS = 100_000;
    public static final CreationLimits DEFAULT = new CreationLimits(0, MAX_TOPICS, 6000);
}
