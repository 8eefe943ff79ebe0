package io.sluice.cluster;

/** Takes a broker's updates to its routes. They are not durable: a broker publishes them again when it starts. */
public interface RouteChanges {
    void put(LiveBroker broker);

    void put(OpenQueues queues);

    void removeBroker(String broker);

    void removeQueues(String broker, String topic);
}
