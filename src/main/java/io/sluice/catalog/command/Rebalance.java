package io.sluice.catalog.command;

import io.sluice.catalog.AuditEntry;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.RequestContext;
import io.sluice.catalog.Topic;
import io.sluice.model.ErrorCode;
import io.sluice.model.Text;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Makes the moves of a {@link RebalancePlan}, if it is still the plan for that cluster and topic. */
public record Rebalance(
        String planId, @Nullable String cluster, @Nullable String topic, RequestContext context) implements Command {
    @Override
    public Transition decide(Catalog catalog, Draft draft) {
        Planner planner = new Planner(catalog, cluster, topic);
        RebalancePlan plan = planner.plan();
        if (!plan.id().equals(planId)) {
            throw ErrorCode.STALE_VERSION.exception("""
                    %s is not the current plan: brokers or topics have changed since it was made, \
                    or it was made for another cluster or topic. Look at the plan again.\
                    """.formatted(Text.quote(planId)));
        }
        if (plan.moves().isEmpty()) {
            return new Transition.Unchanged();
        }
        List<Topic> moved = planner.movedTopics(draft.version(), context.timeMs());
        moved.forEach(draft::put);
        String summary = "Applied the rebalance plan %s, which moves %s of %s."
                .formatted(
                        planId,
                        Formatting.count(
                                plan.moves().stream()
                                        .mapToLong(RebalancePlan.Move::queues)
                                        .sum(),
                                "queue"),
                        Formatting.count(moved.size(), "topic"));
        return draft.finish(AuditEntry.Action.REBALANCE, Objects.requireNonNullElse(topic, planId), summary);
    }
}
