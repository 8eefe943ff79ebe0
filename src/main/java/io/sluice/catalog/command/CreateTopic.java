package io.sluice.catalog.command;

import io.sluice.catalog.AuditEntry.Action;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.Cause;
import io.sluice.catalog.Topic;
import io.sluice.catalog.command.Transition.Refused;
import io.sluice.model.ErrorCode;
import io.sluice.model.Queues;

/** Creates a topic because someone asked for it outright, which {@code autoCreateTopicEnable} has no say in. */
public record CreateTopic(String name, TopicEdit values, boolean mayExist, Cause cause) implements Command {
    @Override
    public Transition applyTo(Catalog catalog) {
        Topic existing = catalog.findTopic(name);
        if (existing != null && existing.origin() == Topic.Origin.SYSTEM) {
            return TopicRules.isSystem(existing, "created");
        }
        if (existing != null) {
            return mayExist
                    ? new Transition.Unchanged()
                    : new Refused(ErrorCode.TOPIC_EXISTS, "The topic '" + name + "' already exists.");
        }
        Long retentionMs = values.applyToRetention(null);
        Refused refused = TopicRules.checkNew(catalog, name);
        refused = refused != null ? refused : TopicRules.checkRetention(catalog, retentionMs);
        if (refused != null) {
            return refused;
        }
        Draft draft = new Draft(catalog, cause);
        Queues queues = values.applyTo(catalog.policy().template());
        Topic topic = draft.addTopic(name, Topic.Origin.MANUAL, draft.onEveryBroker(queues), retentionMs);
        String summary = "Created the topic '%s' with %s, on %s."
                .formatted(name, queues, String.join(", ", topic.placement().keySet()));
        return draft.showing(null, topic).finish(Action.CREATE_TOPIC, name, summary);
    }
}
