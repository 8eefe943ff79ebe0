package io.sluice.ops.view;

import io.sluice.broker.group.Rebalanced;
import java.time.Instant;
import java.util.List;

/** A group's recent rebalances, newest first. */
public record RebalancesView(List<Entry> items, List<BrokerError> unreachable) {
    /** As in {@link Rebalanced}. */
    public record Entry(Instant at, String broker, long version, String cause, int activeMembers, int moved) {}
}
