package io.sluice.ops;

import io.sluice.model.BrokerRoute;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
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
    BrokerRoute brokerIn(TopicRoute route) {
        List<BrokerRoute> matching = route.brokers().stream()
                .filter(entry -> broker == null || entry.broker().equals(broker))
                .toList();
        if (matching.size() != 1) {
            List<String> names =
                    route.brokers().stream().map(BrokerRoute::broker).toList();
            throw new SluiceException(
                    ErrorCode.NO_SUCH_QUEUE,
                    "The topic '%s' is on %s%s."
                            .formatted(
                                    route.topic(),
                                    String.join(", ", names),
                                    broker == null ? ", so name the broker" : ", not on " + Text.quote(broker)));
        }
        return matching.get(0);
    }
}
