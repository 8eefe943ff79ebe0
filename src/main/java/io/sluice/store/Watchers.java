package io.sluice.store;

import io.sluice.store.format.QueueKey;
import io.sluice.store.state.QueueTable;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Wakes the readers that wait for a queue's next message. Thread-safe: a set is used only under the map's lock. */
final class Watchers {
    private final Map<QueueKey, Set<Runnable>> waiting = new ConcurrentHashMap<>();

    void watch(QueueKey queue, long offset, Runnable wake, QueueTable queues) {
        waiting.compute(queue, (key, known) -> {
            Set<Runnable> all = known == null ? new LinkedHashSet<>() : known;
            all.add(wake);
            return all;
        });
        // The writer moves the offset and then looks here, so one of us sees the other.
        if (queues.range(queue).max() > offset) {
            wake(queue);
        }
    }

    void unwatch(QueueKey queue, Runnable wake) {
        waiting.computeIfPresent(queue, (key, all) -> all.remove(wake) && all.isEmpty() ? null : all);
    }

    void wakeTopic(long topicId) {
        waiting.keySet().stream().filter(queue -> queue.topicId() == topicId).forEach(this::wake);
    }

    void wake(QueueKey queue) {
        Set<Runnable> all = waiting.remove(queue);
        if (all != null) {
            all.forEach(Runnable::run);
        }
    }
}
