package io.sluice.catalog.command;

import io.sluice.catalog.AuditEntry;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.Group;
import io.sluice.catalog.RequestContext;
import io.sluice.catalog.Subscription;
import io.sluice.catalog.Topic;
import io.sluice.model.ErrorCode;
import org.jspecify.annotations.Nullable;

/**
 * Records that a group reads a topic, on its first use of it, unless that is known.
 *
 * @param startMs as in {@link Subscription}
 */
public record CreateSubscription(
        long groupId, String topic, long topicId, @Nullable Long startMs, RequestContext context) implements Command {
    @Override
    public Transition decide(Catalog catalog, Draft draft) {
        Topic read = catalog.findTopic(topic);
        Group group = catalog.findGroup(groupId);
        if (read == null || read.id() != topicId) {
            throw Existing.noSuchTopic(topic);
        }
        if (group == null) {
            throw ErrorCode.NO_SUCH_GROUP.exception("The group has been deleted.");
        }
        if (catalog.subscriptions().find(groupId, topicId) != null) {
            return new Transition.Unchanged();
        }

        FirstUse.checkSubscription(catalog, group, topic);
        Subscription subscription = Subscription.begin(groupId, read, draft.version(), context.timeMs(), startMs);
        draft.put(subscription);
        String summary = "The group '%s' began to read the topic '%s'.".formatted(group.name(), topic);
        return draft.showing(null, subscription).finish(AuditEntry.Action.SUBSCRIBE, group.name(), summary);
    }
}
