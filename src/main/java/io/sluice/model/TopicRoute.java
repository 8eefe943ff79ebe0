package io.sluice.model;

import java.util.List;

/**
 * Where all of a topic's queues are, the offline ones included.
 *
 * @param id never reused: a topic that is deleted and made again has a new one
 * @param brokers in the order of their names
 */
public record TopicRoute(String topic, long id, long version, List<BrokerRoute> brokers) {
    public TopicRoute {
        brokers = List.copyOf(brokers);
    }
}
