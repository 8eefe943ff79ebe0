package io.sluice.cluster;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The maps of a standalone node. Listeners hear of a change before the call that made it returns. */
public final class LocalRouteMaps implements RouteMaps {
    private record QueuesKey(String broker, String topic) {}

    private final Map<String, LiveBroker> brokers = new HashMap<>();
    private final Map<QueuesKey, OpenQueues> queues = new HashMap<>();
    private final List<RouteChanges> listeners = new ArrayList<>();

    @Override
    public synchronized void put(LiveBroker broker) {
        brokers.put(broker.name(), broker);
        listeners.forEach(listener -> listener.put(broker));
    }

    @Override
    public synchronized void put(OpenQueues open) {
        queues.put(new QueuesKey(open.broker(), open.topic()), open);
        listeners.forEach(listener -> listener.put(open));
    }

    @Override
    public synchronized void removeBroker(String broker) {
        brokers.remove(broker);
        listeners.forEach(listener -> listener.removeBroker(broker));
    }

    @Override
    public synchronized void removeQueues(String broker, String topic) {
        queues.remove(new QueuesKey(broker, topic));
        listeners.forEach(listener -> listener.removeQueues(broker, topic));
    }

    @Override
    public synchronized void listen(RouteChanges listener) {
        listeners.add(listener);
        queues.values().forEach(listener::put);
        brokers.values().forEach(listener::put);
    }
}
