package io.sluice.model;

import org.jspecify.annotations.Nullable;

/**
 * A topic's queues on one broker, and where to reach them.
 *
 * @param master null while the queues are offline
 */
public record BrokerRoute(
        String cluster, String broker, @Nullable Address master, Queues queues) {}
