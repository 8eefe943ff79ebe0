package io.sluice.catalog.command;

import io.sluice.catalog.AuditEntry;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.Group;
import io.sluice.catalog.RequestContext;
import io.sluice.catalog.Subscription;
import io.sluice.catalog.Topic;
import io.sluice.catalog.common.Patch;
import io.sluice.model.SubscriptionSettings;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Subscribes a group to a topic, or replaces all the settings of the subscription that it has.
 *
 * @param startMs as in {@link Subscription}; it counts only for a new one
 * @param expectedVersion null accepts any, and none
 */
public record PutSubscription(
        String group,
        String topic,
        @Nullable Long startMs,
        Patch<SubscriptionSettings> values,
        @Nullable Long expectedVersion,
        RequestContext context)
        implements Command {
    @Override
    public Transition decide(Catalog catalog, Draft draft) {
        Group reader = Existing.group(catalog, group);
        Topic read = Existing.topic(catalog, topic);
        if (!Records.mayCreate(expectedVersion) || catalog.subscriptions().find(reader.id(), read.id()) != null) {
            return new ChangeSubscription(group, topic, values.clearingTheRest(), expectedVersion, context)
                    .decide(catalog, draft);
        }
        Subscription subscription = Subscription.begin(reader.id(), read, draft.version(), context.timeMs(), startMs)
                .byOperator()
                .with(draft.version(), values.applyToDefaults().checked(), Map.of());
        draft.put(subscription);
        String summary = "Subscribed the group '%s' to the topic '%s'.".formatted(group, topic);
        return draft.showing(null, subscription).finish(AuditEntry.Action.SUBSCRIBE, group, summary);
    }
}
