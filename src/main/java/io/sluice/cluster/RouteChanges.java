package io.sluice.cluster;

/** What a broker says of itself. None of it is durable: brokers say it all again. */
public interface RouteChanges {
    void put(LiveBroker broker);

    void put(OpenQueues queues);

    void removeBroker(String broker);

    void removeQueues(String broker, String topic);
}
