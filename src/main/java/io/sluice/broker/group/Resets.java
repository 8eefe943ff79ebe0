package io.sluice.broker.group;

import io.sluice.broker.topic.OpenTopic;
import io.sluice.broker.topic.OpenTopics;
import io.sluice.broker.write.LogPorts;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.Group;
import io.sluice.catalog.Subscription;
import io.sluice.model.ErrorCode;
import io.sluice.model.StartAt;
import io.sluice.store.Store;
import io.sluice.store.format.QueueKey;
import io.sluice.store.log.Write;
import io.sluice.store.state.GroupQueue;
import io.sluice.store.state.LeaseChange;
import io.sluice.store.state.Mutation;
import io.sluice.store.state.Reader;
import io.sluice.store.state.ReaderMutation;
import io.sluice.thread.Threads;
import io.sluice.wire.Consumption;
import io.sluice.wire.OffsetRange;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Moves a group's offsets on this broker while its members run. It blocks, so it is not for an event loop. */
public record Resets(Store store, OpenTopics topics, GroupCoordinator members, LogPorts ports, Catalog catalog) {
    /** Members lose a revoked queue in any case a little before this. */
    private static final long RELEASE_WITHIN_MS = Consumption.MAX_REVOKE_MS + 2000;

    /**
     * What to move, and where to.
     *
     * @param queue null is all
     * @param member a broadcast member's name; null is all
     * @param timeMs as in {@link StartAt}; it counts if {@code offset} is null
     * @param limit from the preview that this confirms, if any
     */
    public record Order(
            long groupId,
            long topicId,
            @Nullable Integer queue,
            @Nullable String member,
            long timeMs,
            @Nullable Long offset,
            @Nullable Limit limit) {}

    /** Messages from that log position on are not skipped, and the reset is refused if it would skip more than so many. */
    public record Limit(long position, long skipped) {}

    /**
     * @param member null for the group as a whole
     * @param skipped of the messages that it passes, those that are not acknowledged
     * @param repeated those from {@code to} on that have been delivered, acknowledged or not
     */
    public record Move(
            int queue, @Nullable String member, long from, long to, long endOffset, long skipped, long repeated) {}

    /** {@code position} is the log's end, as the moves saw it. */
    public record Moves(List<Move> moves, long position) {
        public long skipped() {
            return moves.stream().mapToLong(Move::skipped).sum();
        }
    }

    private record Target(Group group, Subscription subscription, OpenTopic topic, List<QueueKey> queues) {}

    public Moves preview(Order order) throws IOException {
        return plan(order, target(order));
    }

    /**
     * Assigned members give the queues back first, and get them again under new tokens. The commits of the others are
     * refused from the moment that the queues are withheld, so none lands on top of the new offsets.
     */
    public Moves apply(Order order) throws IOException {
        Target target = target(order);
        Group group = target.group();
        Set<QueueKey> queues = Set.copyOf(target.queues());
        // Members forget what they were sent when they give their queues back.
        Moves expected = plan(order, target);
        members.withhold(group, queues);
        try {
            BooleanSupplier released =
                    () -> members.inspect(group, state -> queues.stream().noneMatch(state::isHeld));
            Threads.poll(released, RELEASE_WITHIN_MS);
            if (!released.getAsBoolean()) {
                throw ErrorCode.TIMED_OUT.exception(
                        "Members did not give their queues back in time. Nothing was reset.");
            }
            ports.barrier().join();
            Moves moves = plan(order, target);
            store.blocking().write(writes(order, target, moves.moves()));
            return new Moves(withRepeatsOf(expected, moves), moves.position());
        } finally {
            members.restore(group, queues);
            store.wake(order.topicId());
        }
    }

    private Target target(Order order) {
        Group group = catalog.findGroup(order.groupId());
        Subscription subscription = catalog.subscriptions().find(order.groupId(), order.topicId());
        OpenTopic topic = topics.find(order.topicId());
        if (group == null || subscription == null || topic == null) {
            throw ErrorCode.NO_SUCH_SUBSCRIPTION.exception("The broker does not have this subscription.");
        }
        List<QueueKey> queues = order.queue() == null ? topic.keys() : List.of(topic.queue(order.queue()));
        return new Target(group, subscription, topic, queues);
    }

    private Moves plan(Order order, Target target) throws IOException {
        Limit limit = order.limit();
        long position = limit == null ? store.reader().endPosition() : limit.position();
        Positions positions = new Positions(store);
        Map<QueueKey, Goal> goals = new TreeMap<>();
        for (QueueKey queue : target.queues()) {
            goals.put(queue, new Goal(goal(order, queue), store.reader().endOffsetAt(queue, position)));
        }
        List<Move> moves = new ArrayList<>();
        for (Reader reader : positions.readersOf(target.group(), order.topicId())) {
            if (order.member() == null || order.member().equals(reader.member())) {
                long[] offsets = positions.next(reader, target.subscription(), target.topic());
                goals.forEach((key, goal) -> moves.add(move(target.group(), reader, key, offsets[key.queue()], goal)));
            }
        }
        Moves planned = new Moves(moves, position);
        if (limit != null && planned.skipped() > limit.skipped()) {
            throw ErrorCode.STALE_PREVIEW.exception(
                    "The reset would now skip %s messages here, and its preview showed %s. Preview it again."
                            .formatted(planned.skipped(), limit.skipped()));
        }
        return planned;
    }

    /** {@code end} is the queue's when the preview looked, or now. */
    private record Goal(long offset, long end) {
        /** A reader that has passed that end by itself is not taken back to it. */
        long startingAt(long from) {
            return offset < end ? offset : Math.max(end, Math.min(offset, from));
        }
    }

    private Move move(Group group, Reader reader, QueueKey queue, long from, Goal goal) {
        long to = goal.startingAt(from);
        long delivered = members.inspect(group, state -> state.deliveredTo(reader, queue));
        long skipped = Math.max(0, to - from);
        long repeated = Math.max(0, Math.max(from, delivered) - to);
        if (reader.isGroup()) {
            // A reset forgets what a shared group has leased and acknowledged beyond its offset.
            LeaseChange ahead = store.leases().of(reader.in(queue.queue()));
            for (Map.Entry<Long, Long> run : ahead.done().entrySet()) {
                skipped -= Math.max(0, Math.min(run.getValue(), to) - Math.max(run.getKey(), from));
                repeated += Math.max(0, run.getValue() - Math.max(run.getKey(), to));
            }
            repeated += ahead.leases().keySet().stream()
                    .filter(offset -> offset >= to)
                    .count();
        }
        return new Move(
                queue.queue(),
                reader.isGroup() ? null : reader.member(),
                from,
                to,
                store.queues().range(queue).max(),
                skipped,
                repeated);
    }

    private static List<Move> withRepeatsOf(Moves before, Moves after) {
        record Place(int queue, @Nullable String member, long to) {}
        Map<Place, Long> repeats = before.moves().stream()
                .collect(Collectors.toMap(move -> new Place(move.queue(), move.member(), move.to()), Move::repeated));
        return after.moves().stream()
                .map(move -> new Move(
                        move.queue(),
                        move.member(),
                        move.from(),
                        move.to(),
                        move.endOffset(),
                        move.skipped(),
                        Math.max(
                                move.repeated(),
                                repeats.getOrDefault(new Place(move.queue(), move.member(), move.to()), 0L))))
                .toList();
    }

    private long goal(Order order, QueueKey queue) throws IOException {
        Long offset = order.offset();
        OffsetRange range = store.queues().range(queue);
        if (offset != null && (offset < range.min() || offset > range.max())) {
            throw ErrorCode.INVALID_REQUEST.exception("'offset' is %s. In queue %s it must be from %s to %s."
                    .formatted(offset, queue.queue(), range.min(), range.max()));
        }
        return offset != null ? offset : store.reader().offsetAt(queue, order.timeMs());
    }

    private List<Write> writes(Order order, Target target, List<Move> moves) throws IOException {
        List<Write> writes = new ArrayList<>();
        Reader whole = Reader.group(order.groupId(), order.topicId());
        Positions positions = new Positions(store);
        if (target.subscription().startMs() != null && !positions.hasStarted(whole, target.topic())) {
            // Once one queue has an offset, those without would count as added later, and be read from the beginning.
            long[] starts = positions.next(whole, target.subscription(), target.topic());
            Map<GroupQueue, Long> offsets = new HashMap<>();
            IntStream.range(0, starts.length).forEach(queue -> offsets.put(whole.in(queue), starts[queue]));
            writes.add(new Write.Update(new Mutation.CommitOffsets(offsets, true)));
        }
        moves.stream()
                .collect(Collectors.groupingBy(
                        move -> Objects.requireNonNullElse(move.member(), ""), Collectors.toMap(Move::queue, Move::to)))
                .forEach((member, offsets) -> writes.add(new Write.Update(
                        new ReaderMutation.Reset(new Reader(order.groupId(), order.topicId(), member), offsets))));
        return writes;
    }
}
