package io.sluice.ops.view;

import io.sluice.catalog.command.RebalancePlan;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;

/**
 * A rebalance plan.
 *
 * @param plan names it when it is applied
 * @param skew how many more queues the busiest eligible broker has than the quietest, in the cluster where that is most
 * @param complete false if another plan must follow this one
 */
public record RebalanceView(
        String plan,
        long skew,
        long skewAfter,
        List<RebalancePlan.Share> brokers,
        List<RebalancePlan.Move> moves,
        boolean complete) {

    public static RebalanceView of(RebalancePlan plan) {
        return new RebalanceView(
                plan.id(),
                skew(plan, RebalancePlan.Share::queues),
                skew(plan, RebalancePlan.Share::queuesAfter),
                plan.brokers(),
                plan.moves(),
                plan.complete());
    }

    private static long skew(RebalancePlan plan, ToLongFunction<RebalancePlan.Share> load) {
        return plan.brokers().stream()
                .collect(Collectors.groupingBy(RebalancePlan.Share::cluster, Collectors.summarizingLong(load)))
                .values()
                .stream()
                .mapToLong(loads -> loads.getMax() - loads.getMin())
                .max()
                .orElse(0);
    }
}
