package io.sluice.cluster;

import io.sluice.catalog.Broker;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.Topic;
import io.sluice.catalog.command.Transition;
import io.sluice.model.BrokerRoute;
import io.sluice.model.Names;
import io.sluice.model.Permission;
import io.sluice.model.Queues;
import io.sluice.model.TopicRoute;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;

/**
 * The shared maps, folded into memory. The catalog says which queues a topic should have, and the maps say which of
 * them are being served. Thread-safe.
 */
public final class RouteTable implements RouteChanges {
    /** Is told, on any thread, once the table gives the new answer. */
    public interface Listener {
        void onTopicChanged(String topic);

        /** Any route may have changed. */
        void onBrokersChanged();
    }

    private record Key(String broker, String topic) {}

    private final Supplier<Catalog> catalog;
    private final Map<String, LiveBroker> brokers = new ConcurrentHashMap<>();
    private final Map<Key, OpenQueues> queues = new ConcurrentHashMap<>();
    private final List<Listener> listeners = new CopyOnWriteArrayList<>();

    public RouteTable(Supplier<Catalog> catalog) {
        this.catalog = catalog;
    }

    public void listen(Listener listener) {
        listeners.add(listener);
    }

    /** Throws {@code NO_SUCH_TOPIC} if the topic does not exist. */
    public TopicRoute route(String name) {
        Catalog now = catalog.get();
        Topic topic = now.findTopic(name);
        if (topic == null) {
            throw Transition.Refused.noSuchTopic(name).toException();
        }
        List<BrokerRoute> routes = new ArrayList<>();
        topic.placement().forEach((broker, placed) -> routes.add(routeOn(now, topic, broker, placed)));
        return new TopicRoute(name, topic.id(), topic.version(), routes);
    }

    /** In the order of their names. */
    public List<LiveBroker> liveBrokers() {
        return brokers.values().stream()
                .sorted(Comparator.comparing(LiveBroker::name))
                .toList();
    }

    public List<String> topicNames() {
        return catalog.get().topics().stream().map(Topic::name).toList();
    }

    @Override
    public void put(LiveBroker broker) {
        brokers.merge(broker.name(), broker, (known, next) -> next.epoch() >= known.epoch() ? next : known);
        listeners.forEach(Listener::onBrokersChanged);
    }

    @Override
    public void put(OpenQueues open) {
        queues.merge(new Key(open.broker(), open.topic()), open, OpenQueues::newest);
        listeners.forEach(listener -> listener.onTopicChanged(open.topic()));
    }

    @Override
    public void removeBroker(String broker) {
        brokers.remove(broker);
        listeners.forEach(Listener::onBrokersChanged);
    }

    @Override
    public void removeQueues(String broker, String topic) {
        queues.remove(new Key(broker, topic));
        listeners.forEach(listener -> listener.onTopicChanged(topic));
    }

    private BrokerRoute routeOn(Catalog now, Topic topic, String broker, Queues placed) {
        LiveBroker live = brokers.get(broker);
        OpenQueues open = queues.get(new Key(broker, topic.name()));
        if (live != null && open != null && open.topicId() == topic.id() && open.epoch() == live.epoch()) {
            return new BrokerRoute(live.cluster(), broker, live.address(), asRouted(topic, open.queues()));
        }
        Broker known = now.findBroker(broker);
        return new BrokerRoute(known == null ? "" : known.cluster(), broker, null, asRouted(topic, placed));
    }

    /** The template is always writable, so that a sender who is refused reaches a broker and hears why. */
    private static Queues asRouted(Topic topic, Queues queues) {
        if (!topic.name().equals(Names.TEMPLATE)) {
            return queues;
        }
        Permission writable = queues.permission().canRead() ? Permission.READ_WRITE : Permission.WRITE;
        return new Queues(queues.readQueues(), queues.writeQueues(), writable);
    }
}
