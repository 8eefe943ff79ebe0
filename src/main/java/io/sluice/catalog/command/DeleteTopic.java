package io.sluice.catalog.command;

import io.sluice.catalog.AuditEntry.Action;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.Cause;
import io.sluice.catalog.Topic;
import io.sluice.catalog.command.Transition.Refused;
import org.jspecify.annotations.Nullable;

/**
 * Deletes a topic, with its messages and its groups' offsets.
 *
 * @param expectedVersion null accepts any
 */
public record DeleteTopic(String name, @Nullable Long expectedVersion, Cause cause) implements Command {
    @Override
    public Transition applyTo(Catalog catalog) {
        Topic topic = catalog.findTopic(name);
        if (topic == null) {
            return Refused.noSuchTopic(name);
        }
        if (topic.origin() == Topic.Origin.SYSTEM) {
            return TopicRules.isSystem(topic, "deleted");
        }
        Refused stale = TopicRules.checkVersion(topic, expectedVersion);
        if (stale != null) {
            return stale;
        }
        Draft draft = new Draft(catalog, cause);
        draft.delete(topic);
        return draft.showing(topic, null).finish(Action.DELETE_TOPIC, name, "Deleted the topic '" + name + "'.");
    }
}
