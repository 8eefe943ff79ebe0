package io.sluice.catalog.command;

import io.sluice.catalog.Catalog;
import io.sluice.catalog.RequestContext;
import io.sluice.catalog.Topic;
import io.sluice.model.Queues;
import java.util.Map;

/**
 * Makes a topic as a file has it, and creates it if need be. Repeating it changes nothing.
 *
 * @param placement exactly this on each broker; empty leaves that to {@code values} and {@code placing}
 */
public record ApplyTopic(
        String name, TopicEdit values, Placing placing, Map<String, Queues> placement, RequestContext context)
        implements Command {

    @Override
    public Transition decide(Catalog catalog, Draft draft) {
        Topic topic = catalog.findTopic(name);
        CreateTopic create = new CreateTopic(name, values, placing, false, context);
        if (placement.isEmpty()) {
            return (topic == null ? create : new ChangeTopic(name, values, placing, null, context)).applyTo(catalog);
        }
        placement.keySet().stream()
                .filter(broker -> topic == null || !topic.placement().containsKey(broker))
                .forEach(new Placer(catalog, name)::checkTakesQueues);
        return topic == null
                ? create.create(catalog, draft, placement)
                : new TopicMove(catalog, topic, context).to(placement, values, "");
    }
}
