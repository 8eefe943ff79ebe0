package io.sluice.ops.common;

import io.sluice.catalog.Topic;
import io.sluice.model.BrokerRoute;
import io.sluice.model.ErrorCode;
import io.sluice.model.Text;
import io.sluice.model.TopicRoute;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One of a topic's queues.
 *
 * @param broker may be null if the topic is on only one
 * @param queue its number on that broker
 */
public record QueueName(@Nullable String broker, int queue) {
    public BrokerRoute brokerIn(TopicRoute route) {
        List<String> names = route.brokers().stream().map(BrokerRoute::broker).toList();
        return route.brokers().get(names.indexOf(choose(route.topic(), names, broker)));
    }

    public static String brokerOf(Topic topic, @Nullable String broker) {
        return choose(topic.name(), List.copyOf(topic.placement().keySet()), broker);
    }

    private static String choose(String topic, List<String> names, @Nullable String broker) {
        if (broker == null ? names.size() != 1 : !names.contains(broker)) {
            throw ErrorCode.NO_SUCH_QUEUE.exception("The topic '%s' is on %s%s."
                    .formatted(
                            topic,
                            String.join(", ", names),
                            broker == null ? ", so name the broker" : ", not on " + Text.quote(broker)));
        }
        return broker == null ? names.get(0) : broker;
    }
}
