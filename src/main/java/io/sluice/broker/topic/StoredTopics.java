package io.sluice.broker.topic;

import io.sluice.broker.BrokerOptions;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.Topic;
import io.sluice.model.Queues;
import io.sluice.store.Store;
import io.sluice.store.format.QueueKey;
import io.sluice.store.log.RetentionPolicy;
import io.sluice.store.log.Write;
import io.sluice.store.state.Mutation;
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

    /** Makes the store forget each topic that is deleted, and those whose deletion it missed in a crash. */
    public static void dropDeleted(Store store, OpenTopics topics) {
        topics.listen(new OpenTopics.Listener() {
            @Override
            public void onClose(OpenTopic topic) {
                drop(store, topic.id());
            }
        });
        store.queues().keys().stream()
                .map(QueueKey::topicId)
                .distinct()
                .filter(id -> topics.find(id) == null)
                .forEach(id -> drop(store, id));
    }

    public Collection<QueueKey> queues() {
        List<QueueKey> keys = new ArrayList<>();
        for (Topic topic : catalog.get().topics()) {
            Queues queues = topic.placement().get(options.name());
            for (int queue = 0; queues != null && queue < queues.count(); queue++) {
                keys.add(new QueueKey(topic.id(), queue));
            }
        }
        return keys;
    }

    /** Asked every second, so it is worked out only when the catalog has changed. */
    public synchronized RetentionPolicy retention() {
        Catalog now = catalog.get();
        if (retention == null || retentionIndex != now.index()) {
            Map<Long, Duration> shorter = new HashMap<>();
            for (Topic topic : now.topics()) {
                if (topic.retentionMs() != null) {
                    shorter.put(topic.id(), Duration.ofMillis(topic.retentionMs()));
                }
            }
            retention = new RetentionPolicy(options.retention(), options.retentionBytes(), shorter);
            retentionIndex = now.index();
        }
        return retention;
    }

    /** If this fails the next start tries again. Until then nobody can reach the topic, because its id is gone. */
    private static void drop(Store store, long topicId) {
        store.submit(List.of(new Write.Update(new Mutation.DropTopic(topicId))), () -> {});
    }
}
