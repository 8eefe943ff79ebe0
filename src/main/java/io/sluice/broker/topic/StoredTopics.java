package io.sluice.broker.topic;

import io.sluice.broker.config.BrokerOptions;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.GroupTopics;
import io.sluice.catalog.Topic;
import io.sluice.model.Domain;
import io.sluice.model.Queues;
import io.sluice.store.Store;
import io.sluice.store.format.QueueKey;
import io.sluice.store.format.UnreadableDataException;
import io.sluice.store.log.RetentionPolicy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Tells the store, which knows topics only as numbers, what the catalog says of them. */
public final class StoredTopics {
    private final BrokerOptions options;
    private final Supplier<Catalog> catalog;
    private @Nullable RetentionPolicy retention;
    private long retentionIndex;

    public StoredTopics(BrokerOptions options, Supplier<Catalog> catalog) {
        this.options = options;
        this.catalog = catalog;
    }

    /** A catalog that has lost its last changes would make their topics look deleted, and reuse their ids. */
    public static void checkCatalogCovers(Store store, Catalog catalog) throws UnreadableDataException {
        long highestId = Math.max(
                store.queues().keys().stream()
                        .mapToLong(queue -> GroupTopics.recordId(queue.topicId()))
                        .max()
                        .orElse(0),
                store.offsets().highestGroupId());
        if (highestId >= catalog.nextId()) {
            throw new UnreadableDataException("""
                    The commit log has a topic or group with id %s, but the catalog ends at id %s, so it is older than \
                    the log or has lost its end. Restore the whole data directory from a backup.\
                    """.formatted(highestId, catalog.nextId() - 1));
        }
    }

    public Collection<QueueKey> queues() {
        List<QueueKey> keys = new ArrayList<>();
        for (Topic topic : catalog.get().topics()) {
            Queues queues = topic.placement().get(options.name());
            for (int queue = 0; queues != null && queue < queues.count(); queue++) {
                keys.add(new QueueKey(topic.id(), queue));
            }
        }
        Catalog now = catalog.get();
        now.groups()
                .forEach(group ->
                        keys.addAll(List.of(GroupTopics.retryTopic(group.id()), GroupTopics.deadLetters(group.id()))));
        now.subscriptions().all().forEach(each -> keys.add(GroupTopics.retries(each.groupId(), each.topicId())));
        return keys;
    }

    /** A timer for a queue that is being removed, or has been, fires into one that stays. */
    public @Nullable QueueKey destination(QueueKey queue) {
        Catalog now = catalog.get();
        long group = GroupTopics.groupOf(queue);
        Topic topic = now.findTopic(queue.topicId());
        if (group != 0 && now.wasUnsubscribed(group, queue.topicId())) {
            return null;
        }
        if (group != 0) {
            return now.findGroup(group) != null && (topic != null || GroupTopics.isDerived(queue.topicId()))
                    ? queue
                    : null;
        }
        if (topic == null) {
            return null;
        }
        Queues intended = topic.intendedOn(options.name());
        // A topic that is leaving waits for the queues that it still has here, and for no others.
        Queues staying = intended != null ? intended : topic.placement().get(options.name());
        return staying == null || queue.queue() < staying.count()
                ? queue
                : new QueueKey(queue.topicId(), queue.queue() % staying.writeQueues());
    }

    /** Asked every second, so it is worked out only when the catalog or the settings have changed. */
    public synchronized RetentionPolicy retention() {
        Catalog now = catalog.get();
        Duration maxAge = now.overriddenRetentionOf(options.name()).orElseGet(options.retention());
        if (retention == null
                || retentionIndex != now.index()
                || !retention.maxAge().equals(maxAge)) {
            Map<Long, Duration> maxAges = new HashMap<>();
            Map<Long, Long> maxBytes = new HashMap<>();
            for (Topic topic : now.topics()) {
                Long ms = topic.retentionMs();
                Duration own =
                        ms == null ? null : ms == Domain.UNLIMITED ? RetentionPolicy.UNLIMITED : Duration.ofMillis(ms);
                // What a topic has left behind on this broker cannot be read, so it is not worth archiving.
                if (own != null
                        && (own.compareTo(maxAge) < 0 || topic.placement().containsKey(options.name()))) {
                    maxAges.put(topic.id(), own);
                }
                if (topic.profile().retentionBytes() != null) {
                    maxBytes.put(topic.id(), topic.profile().retentionBytes());
                }
            }
            retention = new RetentionPolicy(maxAge, options.retentionBytes(), maxAges, maxBytes);
            retentionIndex = now.index();
        }
        return retention;
    }
}
