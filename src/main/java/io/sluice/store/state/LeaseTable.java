package io.sluice.store.state;

import io.netty.buffer.ByteBuf;
import io.sluice.heap.HeapLimit;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.wire.Bytes;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What shared groups have leased and acknowledged beyond their offsets. A message that is not mentioned is delivered,
 * so whatever is missing here costs a repeat and never a loss. Any thread may read it.
 */
public final class LeaseTable {

    /** {@code acknowledged} counts the messages beyond the group's offset that it is done with. */
    public record Counts(int leased, long acknowledged) {
        public static final Counts NONE = new Counts(0, 0);
    }

    private static final class Ahead {
        final NavigableMap<Long, Lease> leases = new TreeMap<>();
        final Ranges done = new Ranges();

        int size() {
            return leases.size() + done.runs().size();
        }
    }

    private final Map<GroupQueue, Ahead> queues = new HashMap<>();
    /** Leases and runs of acknowledged messages together. */
    private int entries;

    LeaseTable() {}

    /** All that is known of the queue, as one change. */
    public synchronized LeaseChange of(GroupQueue key) {
        Ahead ahead = queues.getOrDefault(key, new Ahead());
        return new LeaseChange(key, new TreeMap<>(ahead.leases), new TreeMap<>(ahead.done.runs()));
    }

    public synchronized Counts count(GroupQueue key) {
        Ahead ahead = queues.get(key);
        if (ahead == null) {
            return Counts.NONE;
        }
        long leased = ahead.leases.values().stream()
                .filter(lease -> lease.id() != Lease.NOBODY)
                .count();
        long done = ahead.done.runs().entrySet().stream()
                .mapToLong(run -> run.getValue() - run.getKey())
                .sum();
        return new Counts((int) leased, done);
    }

    /** Whether the message is done, given that the group is at that offset. */
    public synchronized boolean isDone(GroupQueue key, long groupOffset, long offset) {
        Ahead ahead = queues.get(key);
        return offset < groupOffset || (ahead != null && ahead.done.skip(offset) > offset);
    }

    public synchronized boolean hasAny(long groupId, long topicId) {
        return queues.keySet().stream()
                .anyMatch(key -> key.groupId() == groupId && key.queue().topicId() == topicId);
    }

    /**
     * Why no more messages may be leased, or null if there is room. Messages that are in the table may always be
     * leased again, since that is how it empties.
     */
    public synchronized @Nullable SluiceException refusal() {
        if (entries < HeapLimit.LEASES.max()) {
            return null;
        }
        return ErrorCode.LIMIT_REACHED.exception(
                "Shared groups have too many unacknowledged messages, counting those that were given back: "
                        + HeapLimit.LEASES.describe());
    }

    /** Returns where the group's offset goes from where it is now. */
    synchronized long apply(LeaseChange change, long offset) {

        Ahead ahead = queues.computeIfAbsent(change.queue(), first -> new Ahead());
        entries -= ahead.size();
        ahead.leases.putAll(change.leases());
        change.done().forEach((from, to) -> {
            ahead.leases.subMap(from, to).clear();
            ahead.done.add(from, to);
        });
        long moved = ahead.done.skip(offset);
        ahead.done.dropBelow(moved);
        ahead.leases.headMap(moved).clear();
        entries += ahead.size();
        if (ahead.size() == 0) {
            queues.remove(change.queue());
        }
        return moved;
    }

    /** For when something else has moved the group's offset. */
    synchronized void forget(GroupQueue key) {
        Ahead gone = queues.remove(key);
        entries -= gone == null ? 0 : gone.size();
    }

    synchronized void drop(Predicate<GroupQueue> gone) {
        queues.keySet().stream().filter(gone).toList().forEach(this::forget);
    }

    synchronized void write(ByteBuf out) {
        Bytes.writeList(out, queues.keySet(), (key, to) -> of(key).write(to));
    }

    synchronized void read(ByteBuf in) {
        for (LeaseChange stored : Bytes.readList(in, Integer.MAX_VALUE, LeaseChange::read)) {
            Ahead ahead = new Ahead();
            ahead.leases.putAll(stored.leases());
            stored.done().forEach(ahead.done::add);
            queues.put(stored.queue(), ahead);
            entries += ahead.size();
        }
    }
}
