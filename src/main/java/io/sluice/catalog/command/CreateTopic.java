package io.sluice.catalog.command;

import io.sluice.catalog.AuditEntry;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.RequestContext;
import io.sluice.catalog.Topic;
import io.sluice.catalog.common.Profile;
import io.sluice.model.Queues;
import java.util.Map;

/** Creates a topic on an explicit request, whatever {@code autoCreateTopicEnable} says. */
public record CreateTopic(String name, TopicEdit values, Placing placing, boolean mayExist, RequestContext context)
        implements Command {
    @Override
    public Transition decide(Catalog catalog) {
        Topic existing = catalog.findTopic(name);
        if (existing != null && existing.origin() == Topic.Origin.SYSTEM) {
            return TopicRules.isSystem(existing, "created");
        }
        if (existing != null) {
            return mayExist ? new Transition.Unchanged() : Transition.Refused.topicExists(name);
        }
        return create(catalog, new Placer(catalog, name).forNew(placing, values));
    }

    Transition create(Catalog catalog, Map<String, Queues> placement) {
        Long retentionMs = values.applyToRetention(null);
        Transition.Refused refused = TopicRules.checkNew(name);
        if (refused != null) {
            return refused;
        }
        TopicRules.checkRetention(catalog, placement.keySet(), retentionMs);
        Draft draft = new Draft(catalog, context);
        Topic topic = draft.addTopic(
                name,
                Topic.Origin.MANUAL,
                placement,
                retentionMs,
                values.profile().applyTo(Profile.NONE),
                placing.explain().strip());
        String summary =
                "Created the topic '%s' with %s.%s".formatted(name, Formatting.of(placement), placing.explain());
        return draft.showing(null, topic).finish(AuditEntry.Action.CREATE_TOPIC, name, summary);
    }
}
