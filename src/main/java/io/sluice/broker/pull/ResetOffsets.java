package io.sluice.broker.pull;

import io.sluice.broker.delivery.ConsumerServices;
import io.sluice.broker.group.ConsumerOffsets;
import io.sluice.broker.group.GroupCoordinator;
import io.sluice.catalog.Group;
import io.sluice.store.format.QueueKey;
import io.sluice.store.state.GroupQueue;
import io.sluice.store.state.Reader;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Brings an operator's reset to the consumer on one connection, which keeps its own idea of where it is. Its pulls are
 * sent back to the group's offset, and its commits are refused, until it has pulled from there.
 */
final class ResetOffsets {
    /** A consumer that connects this long after a reset is not one that was running at the time. */
    private static final long REMEMBERED_MS = 10 * 60_000;

    private static final int MAX_ENTRIES = 100_000;

    /** Where the consumer was told to go after a reset, or the lowest that it has pulled from since it went there. */
    private record Told(long resetAtMs, long offset, boolean followed) {}

    private final ConsumerOffsets progress;
    private final GroupCoordinator members;
    private final long sinceMs;
    private final long startedAtMs;
    private final Map<GroupQueue, Told> told = new LinkedHashMap<>(16, 0.75f, true);

    ResetOffsets(ConsumerServices services) {
        this.sinceMs = services.fetcher().nowMs() - REMEMBERED_MS;
        this.startedAtMs = services.fetcher().startedAtMs();
        this.progress = services.offsets();
        this.members = services.members();
    }

    /** Notes a pull, and returns the offset that it must go on from: its own, unless it has yet to follow a reset. */
    synchronized long takePull(Group group, QueueKey queue, long offset) {
        long resetAtMs = progress.resetAtMs(group, queue);
        if (resetAtMs < sinceMs) {
            return offset;
        }
        Told was = find(group, queue, resetAtMs);
        if (was != null && (was.followed() || was.offset() == offset)) {
            put(group, queue, new Told(resetAtMs, Math.min(offset, was.offset()), true));
            return offset;
        }
        long goal = progress.resume(Reader.group(group.id(), queue.topicId()), queue.queue());
        put(group, queue, new Told(resetAtMs, goal, goal == offset));
        return goal;
    }

    /** The consumer has asked for the group's offset, and may well pull from there. */
    synchronized void noteAnswer(Group group, QueueKey queue, long offset) {
        long resetAtMs = progress.resetAtMs(group, queue);
        Told was = find(group, queue, resetAtMs);
        if (resetAtMs >= sinceMs && (was == null || !was.followed())) {
            put(group, queue, new Told(resetAtMs, offset, false));
        }
    }

    /** Ask in the same turn of the event loop as the commit is submitted. */
    synchronized boolean allowsCommit(Group group, QueueKey queue, long offset) {
        if (members.isWithheld(group, queue)) {
            return false;
        }
        long resetAtMs = progress.resetAtMs(group, queue);
        if (resetAtMs < sinceMs) {
            return true;
        }
        Told was = find(group, queue, resetAtMs);
        return was != null && (was.followed() ? offset >= was.offset() : offset == was.offset());
    }

    /**
     * Whether this connection has shown no interest in the queue, and no reset of it is under way. After a reset that
     * an earlier master made, every consumer is on a new connection, so none counts as one.
     */
    synchronized boolean isStranger(Group group, QueueKey queue) {
        return !members.isWithheld(group, queue)
                && progress.resetAtMs(group, queue) >= startedAtMs
                && !told.containsKey(new GroupQueue(group.id(), queue));
    }

    private @Nullable Told find(Group group, QueueKey queue, long resetAtMs) {
        Told was = told.get(new GroupQueue(group.id(), queue));
        return was != null && was.resetAtMs() == resetAtMs ? was : null;
    }

    private void put(Group group, QueueKey queue, Told now) {
        told.put(new GroupQueue(group.id(), queue), now);
        if (told.size() > MAX_ENTRIES) {
            told.remove(told.keySet().iterator().next());
        }
    }
}
