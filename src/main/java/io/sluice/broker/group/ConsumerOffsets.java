package io.sluice.broker.group;

import io.sluice.broker.write.Writes;
import io.sluice.catalog.Group;
import io.sluice.heap.HeapLimit;
import io.sluice.model.ErrorCode;
import io.sluice.model.Filter;
import io.sluice.model.Names;
import io.sluice.model.SluiceException;
import io.sluice.store.Store;
import io.sluice.store.format.QueueKey;
import io.sluice.store.log.Write;
import io.sluice.store.state.GroupQueue;
import io.sluice.store.state.LeaseChange;
import io.sluice.store.state.Mutation;
import io.sluice.store.state.Reader;
import io.sluice.store.state.ReaderMutation;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Groups' offsets and queue locks, as one client reads and writes them. All of it is kept in the commit log. */
public record ConsumerOffsets(Store store, Readers readers, Writes writes) {
    /** Roughly what one queue takes in memory while its write is in flight. */
    private static final int BYTES_PER_QUEUE = 128;

    /** As {@link Positions#committed}. Wait for {@link #settled} first to see this client's own commits. */
    public @Nullable Long committed(Group group, QueueKey queue) {
        return positions().committed(readerOf(group, queue), queue.queue());
    }

    /** As {@link Positions#resume}. Any thread may call it. */
    public long position(Group group, QueueKey queue) {
        return positions().resume(readerOf(group, queue), queue.queue());
    }

    /** As {@link Positions#resume}, and records what has expired ahead of the reader. */
    public long resume(Reader reader, int queue) {
        noteExpired(reader, queue, 0);
        return positions().resume(reader, queue);
    }

    /** The same for members with that selector, which may be ahead of their group. */
    public long resume(Reader group, int queue, @Nullable Selector own) {
        return Math.max(own == null ? 0 : positions().of(own, group, queue), resume(group, queue));
    }

    /** Records what has expired ahead of the reader, which has at least got as far as {@code reached}. */
    public void noteExpired(Reader reader, int queue, long reached) {
        long first = store.queues().range(new QueueKey(reader.topicId(), queue)).min();
        Long expected = first <= reached
                ? null
                : positions().expected(reader, queue, readers.find(reader.groupId(), reader.topicId()));
        if (expected != null) {
            noteSkip(reader, queue, Math.max(expected, reached), first);
        }
    }

    /** Records one message that the reader wanted, and will never get. */
    public void notePassedOver(Reader reader, int queue) {
        writes.submit(new Write.Update(new ReaderMutation.PassOver(reader, queue, 1)), BYTES_PER_QUEUE);
    }

    /** Records that the messages between these offsets, if there are any, were gone when the reader came. */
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
        offsets.forEach((queue, offset) -> checkWithin(new QueueKey(reader.topicId(), queue), offset));
        return writes.submit(update(reader, offsets, false), offsets.size() * BYTES_PER_QUEUE);
    }

    /**
     * For a member of a group that disagrees. The offset counts for the selectors that the member covers, and the
     * group's own follows the slowest of all.
     */
    public Future<?> commit(Reader group, int queue, long offset, Set<Selector> all, Map<String, Filter> interests) {
        checkWithin(new QueueKey(group.topicId(), queue), offset);
        List<Future<?>> stored = new ArrayList<>();
        long slowest = offset;
        for (Selector selector : all) {
            long reached = positions().of(selector, group, queue);
            if (!selector.isCoveredBy(interests)) {
                slowest = Math.min(slowest, reached);
                if (!store.broadcast().all().containsKey(selector.readerIn(group))) {
                    stored.add(begin(selector.readerIn(group), Map.of())); // so that a restart knows who is waited for
                }
            } else if (reached != offset) {
                stored.add(commit(selector.readerIn(group), Map.of(queue, offset)));
            }
        }
        Long committed = positions().committed(group, queue);
        if (committed == null || slowest > committed) {
            stored.add(commit(group, Map.of(queue, slowest)));
        }
        return Future.all(stored);
    }

    /** Sets offsets only where the reader has none. */
    Future<?> begin(Reader reader, Map<Integer, Long> offsets) {
        return writes.submit(update(reader, offsets, true), offsets.size() * BYTES_PER_QUEUE);
    }

    /** What a shared group has leased and acknowledged beyond its offset. */
    public LeaseChange leases(GroupQueue queue) {
        return store.leases().of(queue);
    }

    /** Whether the log shows that a shared group is done with that message. */
    public boolean isDone(GroupQueue queue, long offset) {
        return store.leases()
                .isDone(queue, Objects.requireNonNullElse(store.offsets().find(queue), 0L), offset);
    }

    /** Null if a shared group may lease messages that it has not leased before. */
    public @Nullable SluiceException leaseRefusal() {
        return store.leases().refusal();
    }

    /** A shared group's commit, for a queue that is held. */
    public Future<?> keep(LeaseChange change) {
        if (!store.offsets().hasRoomFor(Set.of(change.queue()))) {
            return Future.failedFuture(
                    ErrorCode.LIMIT_REACHED.exception("Not stored: " + HeapLimit.OFFSETS.describe()));
        }
        return writes.submit(
                new Write.Update(change),
                (change.leases().size() + change.done().size()) * BYTES_PER_QUEUE);
    }

    /** For an offset that is mentioned in passing, and that the client will mention again. */
    public void note(Reader reader, int queue, long offset) {
        boolean isKnown = !reader.isGroup()
                && Objects.equals(store.broadcast().offsets(reader).get(queue), offset);
        if (!isKnown && isWithin(new QueueKey(reader.topicId(), queue), offset)) {
            writes.submitUnhurried(update(reader, Map.of(queue, offset), false), BYTES_PER_QUEUE);
        }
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
        return offset >= 0 && offset <= store.queues().range(queue).max();
    }

    private void checkWithin(QueueKey queue, long offset) {
        if (!isWithin(queue, offset)) {
            throw ErrorCode.INVALID_REQUEST.exception(
                    "The offset %s cannot be committed: it must be from 0 to %s, the end of queue %s."
                            .formatted(offset, store.queues().range(queue).max(), queue.queue()));
        }
    }

    private Write.Update update(Reader reader, Map<Integer, Long> offsets, boolean onlyIfAbsent) {
        if (reader.isGroup()) {
            Map<GroupQueue, Long> keyed = new HashMap<>();
            offsets.forEach((queue, offset) -> keyed.put(reader.in(queue), offset));
            return new Write.Update(new Mutation.CommitOffsets(keyed, onlyIfAbsent));
        }
        if (!store.broadcast().hasRoomFor(reader, offsets.keySet())) {
            throw ErrorCode.LIMIT_REACHED.exception("Not stored: " + HeapLimit.BROADCAST_OFFSETS.describe());
        }
        return new Write.Update(new ReaderMutation.CommitNamed(reader, offsets, onlyIfAbsent));
    }

    private Positions positions() {
        return new Positions(store);
    }

    private static Reader readerOf(Group group, QueueKey queue) {
        return Reader.group(group.id(), queue.topicId());
    }

    /** Whether a shared group has logged any leases in the topic. */
    public boolean hasLeases(Group group, long topicId) {
        return store.leases().hasAny(group.id(), topicId);
    }
}
