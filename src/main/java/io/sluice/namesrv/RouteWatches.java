package io.sluice.namesrv;

import io.sluice.cluster.Serving;
import io.sluice.wire.call.Call;
import io.sluice.wire.call.RouteChanged;
import io.sluice.wire.frame.Connection;
import io.vertx.core.Context;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Which clients are to be told when a route changes. A notice ends the watch, so a client is sent no more notices than
 * it has sent requests. One name server's event loops share it.
 */
public final class RouteWatches implements Serving.Listener {
    /** A client, which is told on its own event loop. */
    record Watcher(Connection connection, Context context) {}

    /** Beyond this the longest-standing watch goes, and its client notices a change at its next refresh. */
    private static final int MAX_PER_CONNECTION = 20_000;

    private final Map<String, Set<Watcher>> byTopic = new HashMap<>();
    private final Map<Watcher, Set<String>> byWatcher = new HashMap<>();

    private final int maxInAll;
    private int count;

    /** Past {@code maxInAll}, the connection with the most watches loses its oldest. */
    public RouteWatches(int maxInAll) {
        this.maxInAll = maxInAll;
    }

    synchronized void watch(Watcher watcher, String topic) {
        Set<String> topics = byWatcher.computeIfAbsent(watcher, key -> new LinkedHashSet<>());
        count += topics.add(topic) ? 1 : 0;
        byTopic.computeIfAbsent(topic, key -> new HashSet<>()).add(watcher);
        if (topics.size() > MAX_PER_CONNECTION) {
            unwatch(watcher, topics.iterator().next());
        } else if (count > maxInAll) {
            Map.Entry<Watcher, Set<String>> largest = Collections.max(
                    byWatcher.entrySet(),
                    Comparator.comparingInt(each -> each.getValue().size()));
            unwatch(largest.getKey(), largest.getValue().iterator().next());
        }
    }

    synchronized void forget(Watcher watcher) {
        List.copyOf(byWatcher.getOrDefault(watcher, Set.of())).forEach(topic -> unwatch(watcher, topic));
    }

    @Override
    public synchronized void onTopicChanged(String topic) {
        for (Watcher watcher : List.copyOf(byTopic.getOrDefault(topic, Set.of()))) {
            unwatch(watcher, topic);
            Connection connection = watcher.connection();
            watcher.context()
                    .runOnContext(turn -> connection.send(
                            Call.ROUTE_CHANGED.oneWay(new RouteChanged(topic), connection.allocator())));
        }
    }

    @Override
    public synchronized void onBrokersChanged() {
        List.copyOf(byTopic.keySet()).forEach(this::onTopicChanged);
    }

    private void unwatch(Watcher watcher, String topic) {
        count--;
        remove(byTopic, topic, watcher);
        remove(byWatcher, watcher, topic);
    }

    private static <K, V> void remove(Map<K, Set<V>> sets, K key, V value) {
        Set<V> set = Objects.requireNonNull(sets.get(key));
        if (set.remove(value) && set.isEmpty()) {
            sets.remove(key);
        }
    }
}
