package io.sluice.cluster;

import io.sluice.catalog.Broker;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.Change;
import io.sluice.catalog.GroupTopics;
import io.sluice.catalog.Node;
import io.sluice.catalog.ReplicaSet;
import io.sluice.catalog.Succession;
import io.sluice.catalog.Topic;
import io.sluice.catalog.journal.CatalogStore;
import io.sluice.thread.MonotonicClock;
import io.vertx.core.Future;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The live brokers and their open queues, in this node's memory. The catalog says which queues a topic should have, and
 * the brokers say which are open. {@link RouteTable} builds routes from both. Thread-safe, without locks.
 */
public final class Serving implements RouteChanges, CatalogStore.Follower {
    /** Brokers need a few milliseconds. This is for when one is frozen, and its lease has not lapsed yet. */
    private static final long SETTLE_WITHIN_MS = 300;

    /** How long routes go by the catalog after it has shown a change of master. A new one serves well within this. */
    private static final long CHANGE_MASTER_WITHIN_MS = 10_000;

    /** A master that hands over can leave the routes before this node's catalog says why. */
    private static final long EXPLAIN_WITHIN_MS = 2000;

    private static final CompletableFuture<Void> SETTLED = CompletableFuture.completedFuture(null);

    /** Is called, on any thread, once routes show a change. */
    public interface Listener {
        void onTopicChanged(String topic);

        /** Any route may have changed. */
        void onBrokersChanged();
    }

    private record Key(String broker, String topic) {}

    private record ReplicaKey(String broker, String nodeId) {}

    /** A topic that has just changed, and that some live broker has yet to publish. */
    private record Unsettled(Topic topic, CompletableFuture<Void> settled) {}

    private final Map<String, LiveBroker> brokers = new ConcurrentHashMap<>();
    private final Map<Key, OpenQueues> queues = new ConcurrentHashMap<>();
    private final Map<ReplicaKey, ReplicaEndpoint> endpoints = new ConcurrentHashMap<>();
    /** By broker, until when it counts as changing its master, by the {@link MonotonicClock}. */
    private final Map<String, Long> changingMaster = new ConcurrentHashMap<>();

    private final Map<String, Unsettled> unsettled = new ConcurrentHashMap<>();
    private final List<Listener> listeners = new CopyOnWriteArrayList<>();
    private volatile Catalog catalog;

    public Serving(Catalog catalog) {
        this.catalog = catalog;
    }

    public void listen(Listener listener) {
        listeners.add(listener);
    }

    public void unlisten(Listener listener) {
        listeners.remove(listener);
    }

    public Catalog catalog() {
        return catalog;
    }

    public Collection<LiveBroker> brokers() {
        return brokers.values();
    }

    public @Nullable LiveBroker findBroker(String name) {
        return brokers.get(name);
    }

    /** Whether the broker has just been given a new master, or is about to be. */
    public boolean isChangingMaster(String broker) {
        return changingMaster.containsKey(broker);
    }

    /** Where to send a call for a broker of a cluster. Null if it is down. */
    public @Nullable MasterNode findMaster(String broker) {
        Catalog now = catalog;
        ReplicaSet set = now.replicasOf(broker);
        LiveBroker live = brokers.get(broker);
        if (isSuperseded(live, set) && set.master() != null && isChangingMaster(broker)) {
            return masterOn(now, broker, set.master(), set.electedAt());
        }
        return live == null ? null : masterOn(now, broker, live.nodeId(), live.epoch());
    }

    /**
     * What routes give for a broker that is between two masters, or null if it is not. A route without it would cost
     * RocketMQ's clients its queues for 30 s. The elected replica comes first, but any will do, since it forwards.
     */
    public @Nullable ReplicaEndpoint findStandIn(String broker) {
        ReplicaSet set = catalog.replicasOf(broker);
        if (!isChangingMaster(broker) || !isSuperseded(brokers.get(broker), set)) {
            return null;
        }
        return set.standing(ReplicaSet.Standing.IN_SYNC).stream()
                .sorted(Comparator.comparing(nodeId -> !nodeId.equals(set.master())))
                .flatMap(nodeId -> Stream.ofNullable(findEndpoint(broker, nodeId)))
                .findFirst()
                .orElse(null);
    }

    public @Nullable ReplicaEndpoint findEndpoint(String broker, String nodeId) {
        ReplicaEndpoint endpoint = endpoints.get(new ReplicaKey(broker, nodeId));
        return endpoint == null || endpoint.isObsoleteIn(catalog) ? null : endpoint;
    }

    public void put(ReplicaEndpoint endpoint) {
        endpoints.merge(
                new ReplicaKey(endpoint.broker(), endpoint.nodeId()),
                endpoint,
                (known, next) -> next.index() >= known.index() ? next : known);
    }

    /** The queues that this run of the broker has open for this topic, and not for an earlier topic with its name. */
    public @Nullable OpenQueues findQueues(LiveBroker broker, Topic topic) {
        OpenQueues open = queues.get(new Key(broker.name(), topic.name()));
        return open != null && open.topicId() == topic.id() && open.epoch() == broker.epoch() ? open : null;
    }

    /** The live brokers that have not published the topic as the catalog has it. */
    public Stream<String> behindOn(Topic topic) {
        return topic.placement().keySet().stream().filter(name -> {
            LiveBroker live = brokers.get(name);
            OpenQueues open = live == null ? null : findQueues(live, topic);
            return live != null && (open == null || open.version() < topic.version());
        });
    }

    /** Completes, on any thread, once the live brokers have published the topic's last change, or have had time to. */
    public CompletableFuture<Void> whenSettled(String topic) {
        Unsettled waiting = unsettled.get(topic);
        return waiting == null ? SETTLED : waiting.settled();
    }

    /** The same, for every change so far. */
    CompletableFuture<Void> whenSettled() {
        return CompletableFuture.allOf(
                unsettled.values().stream().map(Unsettled::settled).toArray(CompletableFuture<?>[]::new));
    }

    /** Forgets entries whose removal was missed. */
    public void dropObsolete() {
        Catalog now = catalog;
        queues.values().removeIf(open -> open.isObsoleteIn(now));
        endpoints.values().removeIf(endpoint -> endpoint.isObsoleteIn(now));
    }

    /** Runs before the catalog shows the change, so that every topic in the catalog has a route. */
    @Override
    public void prepare(Catalog after, Change change) {
        change.topics().forEach(this::awaitBrokers);
        for (Broker broker : change.nodes().isEmpty() ? change.brokers() : after.brokers()) {
            ReplicaSet set = broker.replicas();
            boolean isElected =
                    set.electedAt() != catalog.replicasOf(broker.name()).electedAt();
            if (set.replicas().size() > 1 && (isElected || new Succession(after, set).handover() != null)) {
                awaitMaster(broker.name(), CHANGE_MASTER_WITHIN_MS);
            }
        }
        catalog = after;
    }

    @Override
    public void onChange(Catalog after, Change change) {
        // No broker will publish these now, and every command waits for what is unsettled.
        change.deletedTopics().stream()
                .map(unsettled::get)
                .filter(Objects::nonNull)
                .forEach(gone -> gone.settled().complete(null));
        change.deletedTopics().forEach(this::topicChanged);
        change.topics().forEach(topic -> topicChanged(topic.name()));
        change.groups().forEach(group -> topicChanged(GroupTopics.DEAD_PREFIX + group.name()));
        if (!change.brokers().isEmpty() || !change.deletedBrokers().isEmpty()) {
            brokersChanged();
        }
    }

    @Override
    public void put(LiveBroker broker) {
        if (!broker.equals(brokers.put(broker.name(), broker))) {
            brokersChanged();
        }
    }

    @Override
    public void put(OpenQueues open) {
        Key key = new Key(open.broker(), open.topic());
        if (!open.equals(queues.get(key))) {
            queues.merge(key, open, OpenQueues::newest);
            topicChanged(open.topic());
        }
    }

    @Override
    public void removeBroker(String broker) {
        if (catalog.replicasOf(broker).standing(ReplicaSet.Standing.IN_SYNC).size() > 1) {
            awaitMaster(broker, EXPLAIN_WITHIN_MS);
        }
        if (brokers.remove(broker) != null) {
            brokersChanged();
        }
    }

    @Override
    public void removeQueues(String broker, String topic) {
        if (queues.remove(new Key(broker, topic)) != null) {
            topicChanged(topic);
        }
    }

    private static boolean isSuperseded(@Nullable LiveBroker live, ReplicaSet set) {
        return live == null || live.epoch() < set.electedAt();
    }

    private static @Nullable MasterNode masterOn(Catalog now, String broker, String nodeId, long epoch) {
        Node node = now.findNode(nodeId);
        return node == null || node.membership() == null
                ? null
                : new MasterNode(broker, nodeId, node.member().address(), epoch);
    }

    private void awaitMaster(String broker, long withinMs) {
        long untilMs = MonotonicClock.nowMs() + withinMs;
        changingMaster.merge(broker, untilMs, Math::max);
        CompletableFuture.delayedExecutor(withinMs, TimeUnit.MILLISECONDS, Runnable::run)
                .execute(() -> {
                    if (changingMaster.remove(broker, untilMs)
                            && isSuperseded(brokers.get(broker), catalog.replicasOf(broker))) {
                        brokersChanged();
                    }
                });
    }

    private void awaitBrokers(Topic topic) {
        Unsettled next = new Unsettled(topic, new CompletableFuture<>());
        Unsettled earlier = unsettled.put(topic.name(), next);
        Future.fromCompletionStage(next.settled().completeOnTimeout(null, SETTLE_WITHIN_MS, TimeUnit.MILLISECONDS))
                .onComplete(done -> {
                    unsettled.remove(topic.name(), next);
                    if (earlier != null) {
                        earlier.settled().complete(null);
                    }
                });
    }

    private void topicChanged(String topic) {
        settle(unsettled.get(topic));
        listeners.forEach(listener -> listener.onTopicChanged(topic));
    }

    private void brokersChanged() {
        unsettled.values().forEach(this::settle);
        listeners.forEach(Listener::onBrokersChanged);
    }

    private void settle(@Nullable Unsettled waiting) {
        if (waiting != null
                && catalog.index() >= waiting.topic().version()
                && behindOn(waiting.topic()).findAny().isEmpty()) {
            waiting.settled().complete(null);
        }
    }
}
