package io.sluice.catalog.command;

import io.sluice.catalog.Catalog;
import io.sluice.catalog.GroupTopics;
import io.sluice.catalog.RequestContext;
import io.sluice.catalog.Topic;
import io.sluice.model.ErrorCode;
import io.sluice.model.Queues;
import java.util.Map;
import java.util.Set;

/**
 * Takes a topic off some brokers, as {@link PlaceTopic} does. If that leaves it none, it is deleted, whoever reads it.
 * Repeating it changes nothing.
 */
public record TakeTopicOff(String name, Set<String> brokers, RequestContext context) implements Command {
    @Override
    public Transition decide(Catalog catalog, Draft draft) {
        if (GroupTopics.find(catalog, name) != null) {
            throw ErrorCode.RESERVED_NAME.exception(
                    "The topic '" + name + "' belongs to its group. Delete the group to delete it.");
        }
        Topic topic = catalog.findTopic(name);
        if (topic == null) {
            return new Transition.Unchanged();
        }
        TopicRules.checkIsNotSystem(topic, "deleted");
        Map<String, Queues> wanted = topic.intended();
        wanted.keySet().removeAll(brokers);
        return wanted.isEmpty()
                ? new DeleteTopic(name, true, null, context).applyTo(catalog)
                : new TopicMove(catalog, topic, context).to(wanted);
    }
}
