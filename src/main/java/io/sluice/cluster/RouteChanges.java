package io.sluice.cluster;

/** The changes that a broker makes to the {@link RouteMaps}, and that their listeners are told of. */
public interface RouteChanges {
    void put(LiveBroker broker);

    void put(OpenQueues queues);

    void removeBroker(String broker);

    void removeQueues(String broker, String topic);
}
