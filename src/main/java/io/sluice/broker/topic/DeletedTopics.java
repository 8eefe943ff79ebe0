package io.sluice.broker.topic;

import io.sluice.catalog.Catalog;
import io.sluice.catalog.Change;
import io.sluice.catalog.GroupTopics;
import io.sluice.catalog.journal.CatalogStore;
import io.sluice.store.Store;
import io.sluice.store.format.QueueKey;
import io.sluice.store.state.GroupQueue;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * Makes the store forget each topic that is deleted. One that has only left this broker keeps its messages and offsets
 * here until they expire, so that a queue which comes back goes on from where it was.
 */
public final class DeletedTopics implements CatalogStore.Follower {
    private final Store store;
    private Catalog last;

    /** Begins with those whose deletion the store missed. */
    public DeletedTopics(Store store, Catalog catalog) {
        this.store = store;
        this.last = catalog;

        Stream.of(
                        store.queues().keys().stream(),
                        store.offsets().keys().stream().map(GroupQueue::queue),
                        store.transactions().all().map(each -> each.subject().queue()))
                .flatMap(queues -> queues)
                .map(QueueKey::topicId)
                .distinct()
                .filter(id -> catalog.findTopic(id) == null && GroupTopics.find(catalog, id) == null)
                .forEach(store::dropTopic);
    }

    @Override
    public void onChange(Catalog after, Change change) {
        change.deletedTopics().stream()
                .map(last::findTopic)
                .filter(Objects::nonNull)
                .forEach(topic -> store.dropTopic(topic.id()));
        for (long groupId : change.deletedGroups()) {
            store.dropTopic(GroupTopics.retryTopic(groupId).topicId());
            store.dropTopic(GroupTopics.deadLetters(groupId).topicId());
        }
        last = after;
    }
}
