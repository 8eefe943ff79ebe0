package io.sluice.catalog.command;

import io.sluice.catalog.AuditEntry;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.RequestContext;
import io.sluice.catalog.Topic;
import io.sluice.catalog.common.TopicSettings;
import io.sluice.model.Queues;
import java.util.Map;

/** Creates a topic on an explicit request, whatever {@code autoCreateTopicEnable} says. */
public record CreateTopic(String name, TopicEdit values, Placing placing, boolean mayExist, RequestContext context)
        implements Command {
    @Override
    public Transition decide(Catalog catalog, Draft draft) {
        Topic existing = catalog.findTopic(name);
        if (existing != null) {
            TopicRules.checkIsNotSystem(existing, "created");
            if (mayExist) {
                return new Transition.Unchanged();
            }
        }
        TopicRules.checkAbsent(catalog, name);
        return create(catalog, draft, new Placer(catalog, name).forNew(placing, values));
    }

    Transition create(Catalog catalog, Draft draft, Map<String, Queues> placement) {
        TopicSettings settings = values.settings().applyToDefaults();
        TopicRules.checkNew(name);
        Topic topic = draft.addTopic(
                name,
                Topic.Origin.MANUAL,
                placement,
                settings.retentionMs(),
                settings.profile(),
                placing.explain().strip());
        String summary =
                "Created the topic '%s' with %s.%s".formatted(name, Formatting.of(placement), placing.explain());
        return draft.showing(null, topic).finish(AuditEntry.Action.CREATE_TOPIC, name, summary);
    }
}
