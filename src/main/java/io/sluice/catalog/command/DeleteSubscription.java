package io.sluice.catalog.command;

import io.sluice.catalog.AuditEntry;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.Group;
import io.sluice.catalog.RequestContext;
import io.sluice.catalog.Subscription;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Unsubscribes a group from a topic, and drops its offsets and retries there.
 *
 * @param expectedVersion null accepts any
 */
public record DeleteSubscription(
        String group, String topic, @Nullable Long expectedVersion, RequestContext context) implements Command {
    @Override
    public Transition decide(Catalog catalog, Draft draft) {
        Group reader = Existing.group(catalog, group);
        Subscription subscription = Existing.subscription(catalog, reader, Existing.topic(catalog, topic));
        Records.checkVersion("subscription to", topic, subscription.version(), expectedVersion);

        Group.Orders was = reader.orders();
        Map<Long, Long> unsubscribed = new TreeMap<>(was.unsubscribed());
        unsubscribed.keySet().removeIf(topicId -> catalog.findTopic(topicId) == null);
        unsubscribed.put(subscription.topicId(), draft.version());
        draft.put(reader.with(
                draft.version(),
                new Group.Orders(was.rebalance(), was.evictedUntilMs(), Collections.unmodifiableMap(unsubscribed))));
        String summary = "Unsubscribed the group '%s' from the topic '%s'.".formatted(group, topic);
        return draft.showing(subscription, null).finish(AuditEntry.Action.UNSUBSCRIBE, group, summary);
    }
}
