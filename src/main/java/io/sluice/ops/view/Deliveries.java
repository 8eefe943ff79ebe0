package io.sluice.ops.view;

import java.time.Instant;
import java.util.List;

/** Messages that have been leased to a consumer. */
public record Deliveries(List<Item> items, List<BrokerError> unreachable) {
    /**
     * One message. A retry has the queue 10000.
     *
     * @param attempt from 1
     * @param expiresAt when it counts as failed, unless it has been acknowledged
     */
    public record Item(String receipt, int attempt, Instant expiresAt, MessageView message) {}
}
