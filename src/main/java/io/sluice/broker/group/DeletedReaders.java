package io.sluice.broker.group;

import io.sluice.catalog.Catalog;
import io.sluice.catalog.Change;
import io.sluice.catalog.Group;
import io.sluice.catalog.GroupTopics;
import io.sluice.catalog.journal.CatalogStore;
import io.sluice.store.Store;
import io.sluice.store.format.QueueKey;
import io.sluice.store.log.Write;
import io.sluice.store.state.GroupQueue;
import io.sluice.store.state.Mutation;
import io.sluice.store.state.Reader;
import io.sluice.store.state.ReaderMutation;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Makes the store forget the offsets, locks and retries of each group and subscription that is deleted. */
public final class DeletedReaders implements CatalogStore.Follower {
    private final Store store;
    private long followedIndex;

    /** Begins with those whose deletion the store missed, and blocks until they are gone. */
    public DeletedReaders(Store store, Catalog catalog) {
        this.store = store;
        this.followedIndex = catalog.index();
        List<Long> groups = Stream.of(
                        store.offsets().keys().stream().map(GroupQueue::groupId),
                        store.broadcast().all().keySet().stream().map(Reader::groupId),
                        store.queues().keys().stream().map(GroupTopics::groupOf))
                .flatMap(ids -> ids)
                .distinct()
                .filter(id -> id != 0 && catalog.findGroup(id) == null)
                .toList();
        store.blocking()
                .submitAndWait(writes(groups, catalog.groups(), store.jumps().droppedThrough()));
    }

    /** If the write fails, the next start tries again. */
    @Override
    public void onChange(Catalog after, Change change) {
        long since = followedIndex;
        followedIndex = after.index();
        List<Write> writes = writes(change.deletedGroups(), change.groups(), since);
        if (!writes.isEmpty()) {
            store.submit(writes, () -> {});
        }
    }

    /** A subscription may be made again, so its retry queue is emptied and keeps its offsets' numbering. */
    private List<Write> writes(List<Long> deleted, Collection<Group> changed, long sinceIndex) {
        List<Reader> subscriptions = changed.stream()
                .flatMap(group ->
                        group.unsubscribedAfter(sinceIndex).stream().map(topicId -> Reader.group(group.id(), topicId)))
                .toList();
        if (deleted.isEmpty() && subscriptions.isEmpty()) {
            return List.of();
        }
        Map<QueueKey, Long> ends = subscriptions.stream()
                .map(each -> GroupTopics.retries(each.groupId(), each.topicId()))
                .collect(Collectors.toMap(
                        queue -> queue, queue -> store.queues().range(queue).max()));
        Set<Long> gone = Set.copyOf(deleted);
        List<QueueKey> queues = store.queues().keys().stream()
                .filter(queue -> !GroupTopics.isDerived(queue.topicId()) && gone.contains(GroupTopics.groupOf(queue)))
                .toList();
        return List.of(
                new Write.Update(new Mutation.Trim(ends)),
                new Write.Update(new ReaderMutation.Drop(deleted, subscriptions, queues, followedIndex)));
    }
}
