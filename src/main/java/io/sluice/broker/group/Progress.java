package io.sluice.broker.group;

import io.sluice.broker.fetch.Fetcher;
import io.sluice.broker.topic.OpenTopic;
import io.sluice.broker.write.Writes;
import io.sluice.catalog.Group;
import io.sluice.catalog.GroupSettings;
import io.sluice.catalog.Subscription;
import io.sluice.heap.HeapLimit;
import io.sluice.model.ErrorCode;
import io.sluice.model.Names;
import io.sluice.model.SluiceException;
import io.sluice.model.StartAt;
import io.sluice.store.Store;
import io.sluice.store.format.QueueKey;
import io.sluice.store.log.Write;
import io.sluice.store.state.GroupQueue;
import io.sluice.store.state.LeaseChange;
import io.sluice.store.state.Mutation;
import io.sluice.store.state.Reader;
import io.sluice.store.state.ReaderMutation;
import io.vertx.core.Future;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Groups' offsets and queue locks, as one client reads and writes them. All of it is kept in the commit log. */
public final class Progress {
    /** Roughly what one queue takes in memory while its write is in flight. */
    private static final int BYTES_PER_QUEUE = 128;

    private final Store store;
    private final Positions positions;
    private final Writes writes;
    private final Fetcher fetcher;

    public Progress(Store store, Writes writes, Fetcher fetcher) {
        this.store = store;
        this.positions = new Positions(store);
        this.writes = writes;
        this.fetcher = fetcher;
    }

    /** As {@link Positions#committed}. Wait for {@link #settled} first to see this client's own commits. */
    public @Nullable Long committed(Group group, QueueKey queue) {
        return positions.committed(readerOf(group, queue), queue.queue());
    }

    /** Of every group, from any thread. */
    public Map<GroupQueue, Long> allCommitted() {
        return store.offsets().all();
    }

    /**
     * Where the reader goes on: at its offset, or at the first message if it has none or retention has overtaken it.
     */
    public long resume(Reader reader, int queue) {
        long first = fetcher.range(new QueueKey(reader.topicId(), queue)).min();
        long committed = Objects.requireNonNullElse(positions.committed(reader, queue), first);
        noteSkip(reader, queue, committed, first);
        return Math.max(committed, first);
    }

    /** Records that the messages between these offsets, if there are any, expired before the reader had them. */
    public void noteSkip(Reader reader, int queue, long from, long to) {
        if (from < to && store.jumps().of(reader, queue).skippedTo() < to) {
            writes.submit(new Write.Update(new ReaderMutation.Skip(reader, queue, from, to)), BYTES_PER_QUEUE);
        }
    }

    /** When an operator last reset the group's offset in the queue; 0 if none has. */
    public long resetAtMs(Group group, QueueKey queue) {
        return store.jumps().of(readerOf(group, queue), queue.queue()).resetAtMs();
    }

    /** Completes when everything that this event loop has written so far has had its outcome. */
    public Future<?> settled() {
        return writes.submit(new Write.Barrier(), 0);
    }

    /** Throws if an offset lies past the end of its queue: the reader would skip messages that are yet to come. */
    public Future<?> commit(Reader reader, Map<Integer, Long> offsets) {
        offsets.forEach((number, offset) -> {
            QueueKey queue = new QueueKey(reader.topicId(), number);
            if (!isWithin(queue, offset)) {
                throw new SluiceException(
                        ErrorCode.INVALID_REQUEST,
                        "The offset %s cannot be committed: it must be from 0 to %s, the end of queue %s."
                                .formatted(offset, fetcher.range(queue).max(), number));
            }
        });
        return writes.submit(update(reader, offsets, false), offsets.size() * BYTES_PER_QUEUE);
    }

    /** What a shared group has leased and acknowledged beyond its offset. */
    LeaseChange leases(GroupQueue queue) {
        return store.leases().of(queue);
    }

    Future<?> keep(LeaseChange change) {
        if (!store.offsets().hasRoomFor(Set.of(change.queue()))) {
            return Future.failedFuture(
                    new SluiceException(ErrorCode.LIMIT_REACHED, "Not stored: " + HeapLimit.OFFSETS.describe()));
        }
        return writes.submit(
                new Write.Update(change),
                (change.leases().size() + change.done().size()) * BYTES_PER_QUEUE);
    }

    /** For an offset that is mentioned in passing, and that the client will also commit outright. */
    public void note(Group group, QueueKey queue, long offset) {
        if (isWithin(queue, offset)) {
            writes.submitUnhurried(
                    update(readerOf(group, queue), Map.of(queue.queue(), offset), false), BYTES_PER_QUEUE);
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
        Reader reader = Reader.group(group.id(), topic.id());
        // The offsets of a deleted subscription may still be on their way out.
        if (store.jumps().droppedThrough() >= group.orders().unsubscribed().getOrDefault(topic.id(), 0L)
                && positions.hasStarted(reader, topic)) {
            return settled(); // the writer may be halfway through applying another member's start
        }
        return startAt(reader, count, startMs);
    }

    /**
     * As {@link #start}, except that in a broadcast group it fixes where the member starts, if its name is new here.
     * Queues that are added later it reads whole.
     */
    public Future<?> startMember(Group group, String name, OpenTopic topic, Subscription subscription, StartAt asked) {
        if (group.mode() != GroupSettings.Mode.BROADCAST) {
            return start(group, topic, subscription, asked);
        }
        Reader member = new Reader(group.id(), topic.id(), name);
        return store.broadcast().offsets(member).isEmpty()
                ? startAt(member, topic.queues().count(), asked.timeMs())
                : writes.submit(update(member, Map.of(), true), BYTES_PER_QUEUE);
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

    private Future<?> startAt(Reader reader, int queueCount, long timeMs) {
        List<QueueKey> queues = IntStream.range(0, queueCount)
                .mapToObj(queue -> new QueueKey(reader.topicId(), queue))
                .toList();
        return fetcher.offsetsAt(queues, timeMs).compose(found -> {
            Map<Integer, Long> offsets = new HashMap<>();
            found.forEach((queue, offset) -> offsets.put(queue.queue(), offset));
            return writes.submit(update(reader, offsets, true), offsets.size() * BYTES_PER_QUEUE);
        });
    }

    private Write.Update update(Reader reader, Map<Integer, Long> offsets, boolean onlyIfAbsent) {
        if (reader.isGroup()) {
            Map<GroupQueue, Long> keyed = new HashMap<>();
            offsets.forEach((queue, offset) -> keyed.put(reader.in(queue), offset));
            return new Write.Update(new Mutation.CommitOffsets(keyed, onlyIfAbsent));
        }
        if (!store.broadcast().hasRoomFor(reader, offsets.keySet())) {
            throw new SluiceException(ErrorCode.LIMIT_REACHED, "Not stored: " + HeapLimit.BROADCAST_OFFSETS.describe());
        }
        return new Write.Update(new ReaderMutation.CommitNamed(reader, offsets, onlyIfAbsent));
    }

    private static Reader readerOf(Group group, QueueKey queue) {
        return Reader.group(group.id(), queue.topicId());
    }
}
