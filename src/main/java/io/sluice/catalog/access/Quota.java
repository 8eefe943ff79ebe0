package io.sluice.catalog.access;

import io.sluice.catalog.common.Versioned;

/**
 * How fast one node takes sends from a user, or for a topic. A rate of 0 has no limit.
 *
 * @param name {@code user:NAME} or {@code topic:NAME}
 */
public record Quota(String name, long version, long messagesPerSecond, long bytesPerSecond) implements Versioned {
    public static final String OF_USER = "user:";
    public static final String OF_TOPIC = "topic:";
}
