package io.sluice.broker.group;

import io.sluice.catalog.Group;
import io.sluice.catalog.GroupSettings;
import io.sluice.catalog.Subscription;
import io.sluice.model.Filter;
import io.sluice.model.SubscriptionSettings;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How one subscription is to be read on this broker. Queues go by the numbers that members know them by.
 *
 * @param version of the catalog's change that last touched the group or the subscription
 * @param pausedQueues those that are paused one by one
 * @param wanted accepts all that any member wants; null if they agree
 */
public record SubscriptionConfig(
        Group group,
        long version,
        SubscriptionSettings settings,
        Set<Integer> pausedQueues,
        @Nullable Filter wanted) implements ReadRules {

    /** {@code subscription} is null if there is no record of one. */
    public static SubscriptionConfig of(Group group, @Nullable Subscription subscription, String broker) {
        SubscriptionSettings own = subscription == null ? SubscriptionSettings.NONE : subscription.settings();
        long version = Math.max(group.version(), subscription == null ? 0 : subscription.version());
        Set<Integer> paused = subscription == null ? Set.of() : subscription.pausedOn(broker);
        return new SubscriptionConfig(group, version, group.settings().applyTo(own), paused, null);
    }

    public boolean isBroadcast() {
        return group.mode() == GroupSettings.Mode.BROADCAST;
    }

    public boolean isShared() {
        return group.mode() == GroupSettings.Mode.SHARED;
    }

    /** For members that disagree. Each is then given all of it, unless an operator has set the tags. */
    SubscriptionConfig wanting(Filter union) {
        SubscriptionSettings onlyTags = SubscriptionSettings.TAGS.setIn(SubscriptionSettings.NONE, union.toString());
        return new SubscriptionConfig(group, version, settings.over(onlyTags), pausedQueues, union);
    }

    public SubscriptionSettings.Order order() {
        return Objects.requireNonNullElse(settings.order(), SubscriptionSettings.Order.NONE);
    }
}
