package io.sluice.broker.group;

import io.sluice.broker.fetch.Fetcher;
import io.sluice.broker.topic.OpenTopic;
import io.sluice.broker.write.Writes;
import io.sluice.catalog.Group;
import io.sluice.catalog.Subscription;
import io.sluice.model.ErrorCode;
import io.sluice.model.Names;
import io.sluice.model.SluiceException;
import io.sluice.model.StartAt;
import io.sluice.store.Store;
import io.sluice.store.format.QueueKey;
import io.sluice.store.log.Write;
import io.sluice.store.state.GroupQueue;
import io.sluice.store.state.Mutation;
import io.vertx.core.Future;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Groups' offsets and queue locks, as one client reads and writes them. All of it is kept in the commit log. */
public final class Progress {
    /** Roughly what one queue takes in memory while its write is in flight. */
    private static final int BYTES_PER_QUEUE = 128;

    private final Store store;
    private final Writes writes;
    private final Fetcher fetcher;

    public Progress(Store store, Writes writes, Fetcher fetcher) {
        this.store = store;
        this.writes = writes;
        this.fetcher = fetcher;
    }

    /** What is durable now. Wait for {@link #settled} first to see this client's own commits. */
    public @Nullable Long committed(Group group, QueueKey queue) {
        return store.offsets().find(new GroupQueue(group.id(), queue));
    }

    /** Completes when everything that this event loop has written so far has had its outcome. */
    public Future<?> settled() {
        return writes.submit(new Write.Barrier(), 0);
    }

    /** Throws if an offset lies past the end of its queue: the group would skip messages that are yet to come. */
    public Future<?> commit(Group group, Map<QueueKey, Long> offsets) {
        offsets.forEach((queue, offset) -> {
            if (!isWithin(queue, offset)) {
                throw new SluiceException(
                        ErrorCode.INVALID_REQUEST,
                        "The offset %s cannot be committed: it must be from 0 to %s, the end of queue %s."
                                .formatted(offset, fetcher.range(queue).max(), queue.queue()));
            }
        });
        return writes.submit(update(group, offsets, false), offsets.size() * BYTES_PER_QUEUE);
    }

    /** For an offset that is mentioned in passing, and that the client will also commit outright. */
    public void note(Group group, QueueKey queue, long offset) {
        if (isWithin(queue, offset)) {
            writes.submitUnhurried(update(group, Map.of(queue, offset), false), BYTES_PER_QUEUE);
        }
    }

    /**
     * Fixes where a group starts that has never consumed this topic here, in all the queues that the topic had when the
     * group came. A queue without an offset is then one that was added later, and is read from its beginning.
     *
     * @param asked by this member; the earlier of that and the subscription's start counts
     */
    public Future<?> start(Group group, OpenTopic topic, Subscription subscription, StartAt asked) {
        long startMs = Math.min(asked.timeMs(), Objects.requireNonNullElse(subscription.startMs(), Long.MAX_VALUE));
        int count = Math.min(
                topic.queues().count(),
                subscription.firstQueuesOn(topic.broker().name()));
        if (startMs == StartAt.EARLIEST.timeMs() || count == 0) {
            return Future.succeededFuture();
        }
        List<QueueKey> queues = IntStream.range(0, count).mapToObj(topic::queue).toList();
        if (queues.stream().anyMatch(queue -> committed(group, queue) != null)) {
            return settled(); // the writer may be halfway through applying another member's start
        }
        Future<Map<QueueKey, Long>> offsets = fetcher.offsetsAt(queues, startMs);
        return offsets.compose(found -> writes.submit(update(group, found, true), found.size() * BYTES_PER_QUEUE));
    }

    /** Takes or renews locks, and completes with the queues that the client now holds. */
    public Future<List<QueueKey>> lock(Group group, String clientId, List<QueueKey> queues) {
        return changeLocks(group, clientId, queues, true)
                .map(done -> queues.stream()
                        .filter(queue -> store.locks().isHeldBy(new GroupQueue(group.id(), queue), clientId))
                        .toList());
    }

    public Future<?> unlock(Group group, String clientId, List<QueueKey> queues) {
        return changeLocks(group, clientId, queues, false);
    }

    private Future<?> changeLocks(Group group, String clientId, List<QueueKey> queues, boolean acquire) {
        List<GroupQueue> keys =
                queues.stream().map(queue -> new GroupQueue(group.id(), queue)).toList();
        Mutation change = new Mutation.ChangeLocks(keys, Names.checkClientId(clientId), acquire);
        return writes.submit(new Write.Update(change), keys.size() * BYTES_PER_QUEUE);
    }

    private boolean isWithin(QueueKey queue, long offset) {
        return offset >= 0 && offset <= fetcher.range(queue).max();
    }

    private static Write.Update update(Group group, Map<QueueKey, Long> offsets, boolean onlyIfAbsent) {
        Map<GroupQueue, Long> keyed = new HashMap<>();
        offsets.forEach((queue, offset) -> keyed.put(new GroupQueue(group.id(), queue), offset));
        return new Write.Update(new Mutation.CommitOffsets(keyed, onlyIfAbsent));
    }
}
