package io.sluice.broker.group;

import io.sluice.broker.topic.OpenTopic;
import io.sluice.broker.topic.OpenTopics;
import io.sluice.catalog.Group;
import io.sluice.catalog.GroupTopics;
import io.sluice.catalog.RequestContext;
import io.sluice.catalog.Subscription;
import io.sluice.catalog.Topic;
import io.sluice.catalog.command.CreateSubscription;
import io.sluice.catalog.command.Existing;
import io.sluice.catalog.journal.CatalogStore;
import io.sluice.model.SluiceException;
import io.sluice.store.format.QueueKey;
import io.sluice.store.state.GroupQueue;
import io.sluice.store.state.OffsetTable;
import io.sluice.store.state.Reader;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentNavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Which groups read which topics. The catalog says so, but a group goes on consuming while the catalog cannot change:
 * its subscription then waits here. Thread-safe.
 */
public final class Readers {
    private static final int MAX_WAITING = 100_000;

    private record Waiting(CreateSubscription command, Subscription meanwhile) {}

    private record Key(long topicId, long groupId) {}

    private final CatalogStore catalog;
    private final ConcurrentNavigableMap<Key, Waiting> waiting =
            new ConcurrentSkipListMap<>(Comparator.comparingLong(Key::topicId).thenComparingLong(Key::groupId));
    private final AtomicInteger waitingCount = new AtomicInteger();

    public Readers(CatalogStore catalog) {
        this.catalog = catalog;
    }

    /** A group that has offsets in a topic reads it, even if the catalog never heard. */
    public void adopt(OffsetTable offsets, OpenTopics topics, RequestContext cause) {
        for (GroupQueue key : offsets.keys()) {
            OpenTopic topic = topics.find(key.queue().topicId());
            if (topic != null && !GroupTopics.isDerived(topic.id()) && find(key.groupId(), topic.id()) == null) {
                postpone(new CreateSubscription(key.groupId(), topic.name(), topic.id(), null, cause), topic.topic());
            }
        }
    }

    /** The ids of the groups that read the topic. */
    public Set<Long> of(long topicId) {
        // Those that wait are read first: one leaves there only after it has entered the catalog.
        Set<Long> groups = new TreeSet<>();
        waiting.subMap(new Key(topicId, 0), new Key(topicId + 1, 0)).keySet().forEach(key -> groups.add(key.groupId()));
        catalog.current().subscriptions().to(topicId).forEach(subscription -> groups.add(subscription.groupId()));
        return groups;
    }

    /** Whose offsets say how far the group has read in the queue. Retries are the whole group's in every mode. */
    public List<Reader> behind(long groupId, QueueKey queue, Positions positions) {
        Group group = catalog.current().findGroup(groupId);
        return group == null || GroupTopics.groupOf(queue) != 0
                ? List.of(Reader.group(groupId, queue.topicId()))
                : positions.readersOf(group, queue.topicId());
    }

    /** Blocks while it submits those that wait, and throws if the catalog still cannot change. */
    public void recordWaiting() throws InterruptedException, ExecutionException {
        for (Map.Entry<Key, Waiting> entry : waiting.entrySet()) {
            try {
                catalog.submit(entry.getValue().command()).get();
            } catch (ExecutionException e) {
                if (mayPass(e)) {
                    throw e;
                }
            }
            waiting.remove(entry.getKey());
            waitingCount.decrementAndGet();
        }
    }

    @Nullable
    Subscription find(long groupId, long topicId) {
        Waiting unrecorded = waiting.get(new Key(topicId, groupId));
        Subscription recorded = catalog.current().subscriptions().find(groupId, topicId);
        return recorded != null || unrecorded == null ? recorded : unrecorded.meanwhile();
    }

    CompletableFuture<Subscription> record(long groupId, Topic topic, @Nullable Long startMs, RequestContext cause) {
        CreateSubscription command = new CreateSubscription(groupId, topic.name(), topic.id(), startMs, cause);
        return catalog.submit(command).handle((after, failure) -> {
            if (failure != null && mayPass(failure) && waitingCount.get() < MAX_WAITING) {
                return postpone(command, topic);
            }
            if (failure != null) {
                throw SluiceException.from(unwrap(failure));
            }
            Subscription recorded = after.subscriptions().find(groupId, topic.id());
            if (recorded == null) {
                throw Existing.noSuchTopic(topic.name());
            }
            return recorded;
        });
    }

    private Subscription postpone(CreateSubscription command, Topic topic) {
        Subscription meanwhile = Subscription.begin(
                command.groupId(), topic, 0, command.context().timeMs(), command.startMs());
        Waiting earlier = waiting.putIfAbsent(new Key(topic.id(), command.groupId()), new Waiting(command, meanwhile));
        if (earlier != null) {
            return earlier.meanwhile();
        }
        waitingCount.incrementAndGet();
        return meanwhile;
    }

    private static boolean mayPass(Throwable failure) {
        return SluiceException.from(unwrap(failure)).code().isTemporary();
    }

    static Throwable unwrap(Throwable failure) {
        boolean wrapped = failure instanceof CompletionException || failure instanceof ExecutionException;
        return wrapped && failure.getCause() != null ? failure.getCause() : failure;
    }
}
