package io.sluice.catalog.command;

import io.sluice.catalog.Catalog;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The moves that would even out the eligible brokers of each cluster. The same catalog always gives the same plan.
 *
 * @param id changes when the loads or the moves do
 * @param complete false if there is more to move than one change can hold
 */
public record RebalancePlan(String id, List<Share> brokers, List<Move> moves, boolean complete) {
    /** A broker's write queues, now and after the moves. */
    public record Share(String broker, String cluster, long queues, long queuesAfter) {}

    /** The topic opens that many queues on one broker, and shrinks by as many on the other. */
    public record Move(String topic, String from, String to, int queues) {}

    /** Throws if the cluster has no eligible broker, or the topic does not exist. Null stands for all. */
    public static RebalancePlan of(Catalog catalog, @Nullable String cluster, @Nullable String topic) {
        return new Planner(catalog, cluster, topic).plan();
    }
}
