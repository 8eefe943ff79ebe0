package io.sluice.catalog;

/**
 * A consumer group.
 *
 * @param id never reused; brokers keep the group's offsets under it
 */
public record Group(long id, String name, long version, long createdAtMs) {}
