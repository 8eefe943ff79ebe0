package io.sluice.broker.topic;

import io.sluice.catalog.Broker;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.Change;
import io.sluice.catalog.GroupTopics;
import io.sluice.catalog.Shrink;
import io.sluice.catalog.Topic;
import io.sluice.catalog.journal.CatalogStore;
import io.sluice.model.ErrorCode;
import io.sluice.model.Queues;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The topics that the catalog places on this broker. Looking one up takes no lock. */
public final class OpenTopics implements CatalogStore.Follower {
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

    private final PendingFirstSends firstSends;
    private volatile Catalog catalog;
    private volatile @Nullable Broker own;
    private volatile Set<String> disabled = Set.of();

    public OpenTopics(String broker, Catalog catalog) {
        this.broker = broker;
        this.catalog = catalog;
        this.firstSends = new PendingFirstSends(catalog);
        followBrokers(catalog);
        catalog.topics().forEach(this::follow);
    }

    public String broker() {
        return broker;
    }

    PendingFirstSends firstSends() {
        return firstSends;
    }

    public @Nullable OpenTopic find(String name) {
        OpenTopic open = byName.get(name);
        return open != null ? open : derived(GroupTopics.find(catalog, name));
    }

    public @Nullable OpenTopic find(long id) {
        OpenTopic open = byId.get(id);
        return open != null ? open : derived(GroupTopics.find(catalog, id));
    }

    /** The listener is first told of every topic that is open. */
    public synchronized void listen(Listener listener) {
        listeners.add(listener);
        byName.values().forEach(listener::onOpen);
    }

    @Override
    public synchronized void onChange(Catalog after, Change change) {
        catalog = after;
        firstSends.onChange(after, change);
        change.deletedTopics().forEach(this::close);
        boolean modesChanged =
                (!change.brokers().isEmpty() || !change.deletedBrokers().isEmpty()) && followBrokers(after);
        (modesChanged ? after.topics() : change.topics()).forEach(this::follow);
    }

    /** From now on the queues that this shrink takes away refuse writes. It does nothing if the shrink is over. */
    public synchronized void endGrace(long topicId, Shrink shrink) {
        OpenTopic was = byId.get(topicId);
        if (was != null && shrink.equals(was.shrink())) {
            put(new OpenTopic(was.topic(), was.broker(), was.queues(), shrink.writeQueues(), was.disabledBrokers()));
        }
    }

    /** Returns whether the topics that are open must change with them. */
    private boolean followBrokers(Catalog catalog) {
        Broker was = own;
        Set<String> wereDisabled = disabled;
        own = catalog.findBroker(broker);
        disabled = catalog.brokers().stream()
                .filter(each -> each.mode() == Broker.Mode.DISABLED)
                .map(Broker::name)
                .collect(Collectors.toUnmodifiableSet());
        return was == null || own == null || was.mode() != own.mode() || !disabled.equals(wereDisabled);
    }

    /** A group's own topics are on every broker, and listeners are not told of them. */
    private @Nullable OpenTopic derived(@Nullable Topic topic) {
        Broker here = own;
        return topic == null || here == null || !topic.placement().containsKey(broker)
                ? null
                : new OpenTopic(topic, here, topic.routedOn(here), 1, disabled);
    }

    private void follow(Topic topic) {
        Queues placed = topic.placement().get(broker);
        if (placed == null || own == null) {
            close(topic.name());
            return;
        }
        OpenTopic open = new OpenTopic(topic, own, topic.routedOn(own), takingWrites(topic, placed), disabled);
        put(open);
        listeners.forEach(listener -> listener.onOpen(open));
    }

    /** A queue whose grace has ended stays closed, unless it is to be kept after all. */
    private int takingWrites(Topic topic, Queues placed) {
        Shrink shrink = topic.shrinks().get(broker);
        OpenTopic was = byId.get(topic.id());
        return shrink == null || was == null
                ? placed.writeQueues()
                : Math.min(placed.writeQueues(), Math.max(was.takingWrites(), shrink.writeQueues()));
    }

    private void put(OpenTopic open) {
        byId.put(open.id(), open);
        byName.put(open.name(), open);
    }

    private void close(String name) {
        OpenTopic closed = byName.remove(name);
        if (closed != null) {
            byId.remove(closed.id());
            listeners.forEach(listener -> listener.onClose(closed));
        }
    }

    /** Throws {@code NO_SUCH_TOPIC}. */
    public OpenTopic get(long id) {
        OpenTopic topic = find(id);
        if (topic == null) {
            throw ErrorCode.NO_SUCH_TOPIC.exception(
                    "The topic with id " + id + " has been deleted, or is not on this broker.");
        }
        return topic;
    }
}
