package io.sluice.catalog.command;

import io.sluice.catalog.AuditEntry;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.RequestContext;
import io.sluice.catalog.Subscription;
import io.sluice.catalog.common.Patch;
import io.sluice.model.SubscriptionSettings;
import org.jspecify.annotations.Nullable;

/**
 * Changes some of a subscription's settings.
 *
 * @param expectedVersion null accepts any
 */
public record ChangeSubscription(
        String group,
        String topic,
        Patch<SubscriptionSettings> edit,
        @Nullable Long expectedVersion,
        RequestContext context)
        implements Command {
    @Override
    public Transition decide(Catalog catalog, Draft draft) {

        Subscription was =
                Existing.subscription(catalog, Existing.group(catalog, group), Existing.topic(catalog, topic));
        Records.checkVersion("subscription to", topic, was.version(), expectedVersion);
        SubscriptionSettings settings = edit.applyTo(was.settings()).checked();
        if (settings.equals(was.settings())) {
            return new Transition.Unchanged();
        }
        Subscription changed = was.with(draft.version(), settings, was.pausedQueues());
        draft.put(changed);
        String summary = "Changed how the group '%s' reads the topic '%s': %s."
                .formatted(group, topic, Formatting.difference(was.settings(), settings));
        return draft.showing(was, changed).finish(AuditEntry.Action.CHANGE_SUBSCRIPTION, group, summary);
    }
}
