package io.sluice.catalog.command;

import io.sluice.catalog.Catalog;
import io.sluice.catalog.RequestContext;
import io.sluice.catalog.Topic;
import io.sluice.model.ErrorCode;
import io.sluice.model.Queues;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Extends a topic to one broker, resizes it there, or takes it off that broker.
 *
 * @param values what is left out stays, or is as in the topic's largest share; null takes the topic off the broker
 * @param expectedVersion null accepts any
 */
public record PlaceTopic(
        String name,
        String broker,
        @Nullable TopicEdit values,
        @Nullable Long expectedVersion,
        RequestContext context) implements Command {
    @Override
    public Transition decide(Catalog catalog, Draft draft) {
        Topic topic = Existing.topic(catalog, name);
        Records.checkVersion("topic", name, topic.version(), expectedVersion);
        return new TopicMove(catalog, topic, context).to(wanted(catalog, topic));
    }

    private Map<String, Queues> wanted(Catalog catalog, Topic topic) {
        Placer placer = new Placer(catalog, name);
        placer.find(broker);
        Map<String, Queues> wanted = topic.intended();
        if (values != null) {
            if (!topic.placement().containsKey(broker)) {
                placer.checkTakesQueues(broker);
            }
            wanted.put(broker, values.applyTo(wanted.getOrDefault(broker, Placer.largestShare(topic))));
        } else if (wanted.remove(broker) != null && wanted.isEmpty()) {
            throw ErrorCode.INVALID_REQUEST.exception(
                    "The topic '%s' would be left with no broker. Extend it to another before it leaves %s."
                            .formatted(name, broker));
        }
        return wanted;
    }
}
