package io.sluice.broker.traffic;

import io.sluice.broker.api.Counter;
import io.sluice.broker.api.Flow;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.GroupTopics;
import io.sluice.store.format.QueueKey;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What a broker has stored in each topic and queue, and delivered to each group. Thread-safe.
 *
 * <p>There is a meter for each topic that was used, each subscription that was read or failed, and each queue
 * that was written in the last minute, so the catalog's limits bound them.
 */
public final class Traffic {

    private record Meters(
            Meter in,
            Meter out,
            Map<Integer, Meter> queuesIn,
            Map<Long, Meter> groupsOut,
            Map<Long, Meter> groupsFailed) {
        Meters() {
            this(
                    new Meter(),
                    new Meter(),
                    new ConcurrentHashMap<>(),
                    new ConcurrentHashMap<>(),
                    new ConcurrentHashMap<>());
        }
    }

    private final Meter allIn = new Meter();
    private final Meter allOut = new Meter();
    private final Map<Long, Meters> topics = new ConcurrentHashMap<>();
    private final LongSupplier clockMs;
    private volatile Window window;

    Traffic(LongSupplier clockMs) {
        this.clockMs = clockMs;
        this.window = Window.startingAt(clockMs.getAsLong());
    }

    public void countIn(QueueKey queue, int messages, long bytes) {
        Meters meters = findOrAdd(topics, queue.topicId(), Meters::new);
        allIn.add(messages, bytes);
        meters.in().add(messages, bytes);
        findOrAdd(meters.queuesIn(), queue.queue(), Meter::new).add(messages, bytes);
    }

    /** {@code groupId} is 0 for a reader without a group. */
    public void countOut(long groupId, long topicId, int messages, long bytes) {
        if (messages == 0) {
            return;
        }
        Meters meters = findOrAdd(topics, topicId, Meters::new);
        allOut.add(messages, bytes);
        meters.out().add(messages, bytes);
        if (groupId != 0) {
            findOrAdd(meters.groupsOut(), groupId, Meter::new).add(messages, bytes);
        }
    }

    public void countFailure(long groupId, long topicId, long bytes) {
        findOrAdd(findOrAdd(topics, topicId, Meters::new).groupsFailed(), groupId, Meter::new)
                .add(1, bytes);
    }

    public Counter.Value read(Counter counter) {
        if (counter.topicId() == 0) {
            return read(
                    switch (counter.kind()) {
                        case STORED -> allIn;
                        case DELIVERED -> allOut;
                        case FAILED -> null;
                    });
        }
        Meters meters = topics.get(counter.topicId());
        return meters == null
                ? Counter.Value.NONE
                : read(
                        switch (counter.kind()) {
                            case STORED -> meters.in();
                            case DELIVERED -> meters.groupsOut().get(counter.groupId());
                            case FAILED -> meters.groupsFailed().get(counter.groupId());
                        });
    }

    public Flow in() {
        return read(allIn).flow();
    }

    public Flow out() {
        return read(allOut).flow();
    }

    public Flow in(long topicId) {
        return read(topicId, Meters::in);
    }

    public Flow out(long topicId) {
        return read(topicId, Meters::out);
    }

    public Flow outTo(long groupId, long topicId) {
        return read(topicId, meters -> meters.groupsOut().get(groupId));
    }

    public double messagesInPerSecond(QueueKey queue) {
        return read(queue.topicId(), meters -> meters.queuesIn().get(queue.queue()))
                .messagesPerSecond();
    }

    /** Samples the meters if that is due, and drops those that are not needed. Call it often, from one thread. */
    public void advance(Catalog catalog) {
        long nowMs = clockMs.getAsLong();
        if (!window.isDue(nowMs)) {
            return;
        }
        int slot = window.oldest();
        // First, so that nobody measures from the slot that is being replaced.
        window = window.sampledAt(nowMs);
        allIn.sample(slot);
        allOut.sample(slot);
        topics.keySet().removeIf(topicId -> !hasTopic(catalog, topicId));
        topics.forEach((topicId, meters) -> {
            meters.queuesIn().values().removeIf(meter -> meter.isIdleSince(slot));
            for (Map<Long, Meter> byGroup : List.of(meters.groupsOut(), meters.groupsFailed())) {
                byGroup.keySet().removeIf(groupId -> !hasReader(catalog, groupId, topicId));
                byGroup.values().forEach(meter -> meter.sample(slot));
            }
            meters.in().sample(slot);
            meters.out().sample(slot);
            meters.queuesIn().values().forEach(meter -> meter.sample(slot));
        });
    }

    private static boolean hasTopic(Catalog catalog, long topicId) {
        return catalog.findTopic(topicId) != null || GroupTopics.find(catalog, topicId) != null;
    }

    /** A group's own topics have no subscriptions, and go with the group. */
    private static boolean hasReader(Catalog catalog, long groupId, long topicId) {
        return GroupTopics.recordId(topicId) == groupId
                || catalog.subscriptions().find(groupId, topicId) != null;
    }

    private Flow read(long topicId, Function<Meters, @Nullable Meter> which) {
        Meters meters = topics.get(topicId);
        return read(meters == null ? null : which.apply(meters)).flow();
    }

    private Counter.Value read(@Nullable Meter meter) {
        return meter == null ? Counter.Value.NONE : meter.read(window, clockMs.getAsLong());
    }

    /** {@code computeIfAbsent} alone may take a lock even when the key is there. */
    private static <K, V> V findOrAdd(Map<K, V> map, K key, Supplier<V> fresh) {
        V known = map.get(key);
        return known != null ? known : map.computeIfAbsent(key, absent -> fresh.get());
    }
}
