package io.sluice.broker.group;

import io.sluice.catalog.Group;
import io.sluice.catalog.GroupSettings;
import io.sluice.catalog.Subscription;
import io.sluice.model.Filter;
import io.sluice.model.SubscriptionSettings;
import io.sluice.wire.call.Grant;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How one subscription is to be read on this broker. Queues go by the numbers that members know them by.
 *
 * @param version of the catalog's change that last touched the group or the subscription
 * @param pausedQueues those that are paused one by one
 */
public record Terms(Group group, long version, SubscriptionSettings settings, Set<Integer> pausedQueues) {
    /** {@code subscription} is null if there is no record of one. */
    public static Terms of(Group group, @Nullable Subscription subscription, String broker) {
        return subscription == null
                ? new Terms(group, group.version(), group.settings().applyTo(SubscriptionSettings.NONE), Set.of())
                : new Terms(
                        group,
                        Math.max(group.version(), subscription.version()),
                        group.settings().applyTo(subscription.settings()),
                        subscription.pausedOn(broker));
    }

    public boolean isBroadcast() {
        return group.mode() == GroupSettings.Mode.BROADCAST;
    }

    public boolean isShared() {
        return group.mode() == GroupSettings.Mode.SHARED;
    }

    public boolean isPaused(int queue) {
        return Boolean.TRUE.equals(settings.paused()) || pausedQueues.contains(queue);
    }

    /** The operator's replaces the application's. A retry has passed the filter once, and is not filtered again. */
    public Filter filter(int queue, Filter asked) {
        if (queue == Grant.RETRY_QUEUE) {
            return Filter.ALL;
        }
        return settings.tags() == null ? asked : Filter.parse(settings.tags());
    }

    /** How old a message must be before it is delivered. A retry has waited already. */
    public long delayMs(int queue) {
        return queue == Grant.RETRY_QUEUE || settings.delayMs() == null ? 0 : settings.delayMs();
    }

    /** The most messages to read from a queue at a time. */
    public int pullBatch() {
        return Objects.requireNonNullElse(settings.pullBatch(), Integer.MAX_VALUE);
    }

    /** With these tags, unless an operator has set some. */
    Terms orTags(Filter tags) {
        SubscriptionSettings onlyTags = SubscriptionSettings.NONE.withTags(tags.toString());
        return new Terms(group, version, settings.over(onlyTags), pausedQueues);
    }
}
