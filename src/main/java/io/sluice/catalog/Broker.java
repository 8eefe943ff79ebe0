package io.sluice.catalog;

/**
 * A broker that topics can be placed on, whether or not it is up.
 *
 * @param retentionMs how long it keeps messages, which no topic can exceed
 */
public record Broker(String name, long version, String cluster, long retentionMs) {}
