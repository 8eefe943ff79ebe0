package io.sluice.catalog;

import java.util.List;
import java.util.Map;

/**
 * A consumer group.
 *
 * @param id never reused; brokers keep the group's offsets under it
 */
public record Group(long id, String name, long version, long createdAtMs, GroupSettings settings, Orders orders) {
    /**
     * What operators have told the group's brokers to do. It is kept so that one which was away still does it.
     *
     * @param rebalance the version at which a rebalance was last forced
     * @param evictedUntilMs by the member's id
     * @param unsubscribed by the topic's id, the version at which the subscription to it was last deleted
     */
    public record Orders(long rebalance, Map<String, Long> evictedUntilMs, Map<Long, Long> unsubscribed) {
        public static final Orders NONE = new Orders(0, Map.of(), Map.of());
    }

    public GroupSettings.Mode mode() {
        return settings.mode();
    }

    public Group with(long newVersion, GroupSettings newSettings) {
        return new Group(id, name, newVersion, createdAtMs, newSettings, orders);
    }

    public Group with(long newVersion, Orders newOrders) {
        return new Group(id, name, newVersion, createdAtMs, settings, newOrders);
    }

    /** The ids of the topics whose subscriptions were deleted after that version. Some may have been made again. */
    public List<Long> unsubscribedAfter(long index) {
        return orders.unsubscribed().entrySet().stream()
                .filter(entry -> entry.getValue() > index)
                .map(Map.Entry::getKey)
                .toList();
    }
}
