package io.sluice.namesrv;

import io.sluice.wire.call.Call;
import io.sluice.wire.call.RouteChanged;
import io.sluice.wire.frame.Connection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Which clients are to be told when a route changes. A notice ends the watch, so a client is sent no more notices than
 * it has sent requests. It belongs to the name server's event loop.
 */
final class RouteWatches {
    /** Beyond this the longest-standing watch goes, and its client notices a change at its next refresh. */
    private static final int MAX_PER_CONNECTION = 20_000;

    private final Map<String, Set<Connection>> byTopic = new HashMap<>();
    private final Map<Connection, Set<String>> byConnection = new HashMap<>();

    void watch(Connection connection, String topic) {
        Set<String> topics = byConnection.computeIfAbsent(connection, key -> new LinkedHashSet<>());
        topics.add(topic);
        byTopic.computeIfAbsent(topic, key -> new HashSet<>()).add(connection);
        if (topics.size() > MAX_PER_CONNECTION) {
            unwatch(connection, topics.iterator().next());
        }
    }

    void forget(Connection connection) {
        List.copyOf(byConnection.getOrDefault(connection, Set.of())).forEach(topic -> unwatch(connection, topic));
    }

    void changed(String topic) {
        for (Connection connection : List.copyOf(byTopic.getOrDefault(topic, Set.of()))) {
            unwatch(connection, topic);
            connection.send(Call.ROUTE_CHANGED.oneWay(new RouteChanged(topic), connection.allocator()));
        }
    }

    void allChanged() {
        List.copyOf(byTopic.keySet()).forEach(this::changed);
    }

    private void unwatch(Connection connection, String topic) {
        remove(byTopic, topic, connection);
        remove(byConnection, connection, topic);
    }

    private static <K, V> void remove(Map<K, Set<V>> sets, K key, V value) {
        Set<V> set = Objects.requireNonNull(sets.get(key));
        if (set.remove(value) && set.isEmpty()) {
            sets.remove(key);
        }
    }
}
