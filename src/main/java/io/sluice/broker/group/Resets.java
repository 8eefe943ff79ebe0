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
     */
    public record Order(
            long groupId,
            long topicId,
            @Nullable Integer queue,
            @Nullable String member,
            long timeMs,
            @Nullable Long offset) {}

    /** {@code member} is null for the group as a whole. */
    public record Move(int queue, @Nullable String member, long from, long to, long endOffset) {}

    public record Moves(List<Move> moves) {}

    private record Target(Group group, Subscription subscription, OpenTopic topic, List<QueueKey> queues) {}

    public Moves preview(Order order) throws IOException {
        return new Moves(plan(order, target(order)));
    }

    /**
     * Assigned members give the queues back first, and get them again under new tokens. The commits of the others are
     * refused from the moment that the queues are withheld, so none lands on top of the new offsets.
     */
    public Moves apply(Order order) throws IOException {
        Target target = target(order);
        Group group = target.group();
        Set<QueueKey> queues = Set.copyOf(target.queues());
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
            List<Move> moves = plan(order, target);
            store.blocking().write(writes(order, target, moves));
            return new Moves(moves);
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

    private List<Move> plan(Order order, Target target) throws IOException {
        Positions positions = new Positions(store);
        Map<QueueKey, Long> goals = new TreeMap<>();
        for (QueueKey queue : target.queues()) {
            goals.put(queue, goal(order, queue));
        }
        List<Move> moves = new ArrayList<>();
        for (Reader reader : positions.readersOf(target.group(), order.topicId())) {
            if (order.member() == null || order.member().equals(reader.member())) {
                long[] offsets = positions.next(reader, target.subscription(), target.topic());
                String member = reader.isGroup() ? null : reader.member();
                goals.forEach((key, goal) -> moves.add(new Move(
                        key.queue(),
                        member,
                        offsets[key.queue()],
                        goal,
                        store.queues().range(key).max())));
            }
        }
        return moves;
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
