package io.sluice.broker.topic;

import io.sluice.catalog.Catalog;
import io.sluice.catalog.Change;
import io.sluice.catalog.Topic;
import io.sluice.catalog.journal.CatalogKeeper;
import io.sluice.model.Queues;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The topics that the catalog places on this broker. Looking one up takes no lock. */
public final class OpenTopics implements CatalogKeeper.Follower {
    /** Is told of a topic after sends and fetches have begun to see it that way. */
    public interface Listener {
        /** The topic is new here, or has changed. */
        default void onOpen(OpenTopic topic) {}

        default void onClose(OpenTopic topic) {}
    }

    private final String broker;
    private final Map<String, OpenTopic> byName = new ConcurrentHashMap<>();
    private final Map<Long, OpenTopic> byId = new ConcurrentHashMap<>();
    private final List<Listener> listeners = new ArrayList<>();

    public OpenTopics(String broker, Catalog catalog) {
        this.broker = broker;
        catalog.topics().forEach(this::follow);
    }

    public @Nullable OpenTopic find(String name) {
        return byName.get(name);
    }

    public @Nullable OpenTopic find(long id) {
        return byId.get(id);
    }

    /** The listener is first told of every topic that is open. */
    public synchronized void listen(Listener listener) {
        listeners.add(listener);
        byName.values().forEach(listener::onOpen);
    }

    @Override
    public synchronized void onChange(Catalog after, Change change) {
        change.deletedTopics().forEach(this::close);
        change.topics().forEach(this::follow);
    }

    private void follow(Topic topic) {
        Queues queues = topic.placement().get(broker);
        if (queues == null) {
            close(topic.name());
            return;
        }
        OpenTopic open = new OpenTopic(topic, queues);
        byId.put(topic.id(), open);
        byName.put(topic.name(), open);
        listeners.forEach(listener -> listener.onOpen(open));
    }

    private void close(String name) {
        OpenTopic closed = byName.remove(name);
        if (closed != null) {
            byId.remove(closed.id());
            listeners.forEach(listener -> listener.onClose(closed));
        }
    }
}
