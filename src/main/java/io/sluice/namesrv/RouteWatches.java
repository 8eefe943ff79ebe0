package io.sluice.namesrv;

import io.sluice.wire.call.Call;
import io.sluice.wire.call.RouteChanged;
import io.sluice.wire.frame.Connection;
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
 * it has sent requests. It belongs to the name server's event loop.
 */
final class RouteWatches {
    /** Beyond this the longest-standing watch goes, and its client notices a change at its next refresh. */
    private static final int MAX_PER_CONNECTION = 20_000;

    private final Map<String, Set<Connection>> byTopic = new HashMap<>();
    private final Map<Connection, Set<String>> byConnection = new HashMap<>();

    private final int maxInAll;
    private int count;

    /** Past {@code maxInAll}, the connection with the most watches loses its oldest. */
    RouteWatches(int maxInAll) {
        this.maxInAll = maxInAll;
    }

    void watch(Connection connection, String topic) {
        Set<String> topics = byConnection.computeIfAbsent(connection, key -> new LinkedHashSet<>());
        count += topics.add(topic) ? 1 : 0;
        byTopic.computeIfAbsent(topic, key -> new HashSet<>()).add(connection);
        if (topics.size() > MAX_PER_CONNECTION) {
            unwatch(connection, topics.iterator().next());
        } else if (count > maxInAll) {
            Map.Entry<Connection, Set<String>> largest = Collections.max(
                    byConnection.entrySet(),
                    Comparator.comparingInt(each -> each.getValue().size()));
            unwatch(largest.getKey(), largest.getValue().iterator().next());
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
        count--;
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
