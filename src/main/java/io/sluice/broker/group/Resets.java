package io.sluice.broker.group;

import io.sluice.broker.fetch.QueueViews;
import io.sluice.broker.topic.OpenTopic;
import io.sluice.broker.topic.OpenTopics;
import io.sluice.broker.write.LogPorts;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.Group;
import io.sluice.catalog.GroupTopics;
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

    /**
     * Messages from that log position on are not skipped, and the reset is refused if it would skip more than so many.
     */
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

    /** For a group's retry topic, {@code queues} are the parts of that view: its retries in each of its topics. */
    private record Target(Group group, Subscription subscription, OpenTopic topic, List<QueueKey> queues) {
        boolean isRetries() {
            return GroupTopics.isRetryTopic(topic.id());
        }

        /** By the numbers under which members hold them. */
        Set<QueueKey> held() {
            return queues.stream()
                    .map(queue -> isRetries() ? new QueueKey(queue.topicId(), Consumption.RETRY_QUEUE) : queue)
                    .collect(Collectors.toSet());
        }

        /** Clients see all the retries as one queue. */
        Moves shown(Moves moves) {
            if (!isRetries()) {
                return moves;
            }
            Move sum = moves.moves().stream()
                    .reduce(
                            new Move(0, null, 0, 0, 0, 0, 0),
                            (a, b) -> new Move(
                                    0,
                                    null,
                                    a.from() + b.from(),
                                    a.to() + b.to(),
                                    a.endOffset() + b.endOffset(),
                                    a.skipped() + b.skipped(),
                                    a.repeated() + b.repeated()));
            return new Moves(List.of(sum), moves.position());
        }
    }

    public Moves preview(Order order) throws IOException {
        Target target = target(order);
        return target.shown(plan(order, target));
    }

    /**
     * Assigned members give the queues back first, and get them again under new tokens. The commits of the others are
     * refused from the moment that the queues are withheld, so none lands on top of the new offsets.
     */
    public Moves apply(Order order) throws IOException {
        Target target = target(order);
        Group group = target.group();
        Set<QueueKey> queues = target.held();
        // Members forget what they were sent when they give their queues back.
        Moves expected = target.shown(plan(order, target));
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
            return new Moves(withRepeatsOf(expected, target.shown(moves)), moves.position());
        } finally {
            members.restore(group, queues);
            queues.stream().map(QueueKey::topicId).distinct().forEach(store::wake);
        }
    }

    private Target target(Order order) {
        Group group = catalog.findGroup(order.groupId());
        OpenTopic topic = topics.find(order.topicId());
        // A group's own topics have no record of who reads them, and are read from the beginning.
        Subscription subscription = topic != null && GroupTopics.isDerived(topic.id())
                ? Subscription.begin(order.groupId(), topic.topic(), 0, 0, StartAt.EARLIEST.timeMs())
                : catalog.subscriptions().find(order.groupId(), order.topicId());
        if (group == null || subscription == null || topic == null) {
            throw ErrorCode.NO_SUCH_SUBSCRIPTION.exception("The broker does not have this subscription.");
        }
        List<QueueKey> queues = order.queue() == null ? topic.keys() : List.of(topic.queue(order.queue()));
        if (GroupTopics.isRetryTopic(topic.id())) {
            if (GroupTopics.recordId(topic.id()) != group.id()) {
                throw ErrorCode.NO_SUCH_SUBSCRIPTION.exception("Only its own group has an offset in a retry topic.");
            }
            queues = views().parts(topic.queue(0)).stream()
                    .map(QueueViews.Part::queue)
                    .toList();
        }
        return new Target(group, subscription, topic, queues);
    }

    private QueueViews views() {
        return new QueueViews(store, () -> catalog);
    }

    private Moves plan(Order order, Target target) throws IOException {
        Limit limit = order.limit();
        long position = limit == null ? store.reader().endPosition() : limit.position();
        Moves planned = new Moves(
                target.isRetries() ? planRetries(order, target, position) : planQueues(order, target, position),
                position);
        if (limit != null && planned.skipped() > limit.skipped()) {
            throw ErrorCode.STALE_PREVIEW.exception(
                    "The reset would now skip %s messages here, and its preview showed %s. Preview it again."
                            .formatted(planned.skipped(), limit.skipped()));
        }
        return planned;
    }

    private List<Move> planQueues(Order order, Target target, long position) throws IOException {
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
        return moves;
    }

    /** One move for each of the target's queues, in their order. Retries that are not due yet still come. */
    private List<Move> planRetries(Order order, Target target, long position) throws IOException {
        QueueKey view = target.topic().queue(0);
        Long offset = order.offset();
        if (offset != null) {
            checkWithin(offset, views().range(view), 0);
        }
        List<Move> moves = new ArrayList<>();
        for (QueueViews.Part part : views().parts(view)) {
            QueueKey queue = part.queue();
            Reader reader = Reader.group(order.groupId(), queue.topicId());
            long goal = offset == null
                    ? store.reader().offsetAt(queue, order.timeMs())
                    : Math.max(part.range().min(), Math.min(part.range().max(), offset - part.base()));
            long from = new Positions(store).resume(reader, queue.queue());
            moves.add(move(
                    target.group(),
                    reader,
                    queue,
                    from,
                    new Goal(goal, store.reader().endOffsetAt(queue, position))));
        }
        return moves;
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
        if (offset == null) {
            return store.reader().offsetAt(queue, order.timeMs());
        }
        checkWithin(offset, store.queues().range(queue), queue.queue());
        return offset;
    }

    private static void checkWithin(long offset, OffsetRange range, int queue) {
        if (offset < range.min() || offset > range.max()) {
            throw ErrorCode.INVALID_REQUEST.exception("'offset' is %s. In queue %s it must be from %s to %s."
                    .formatted(offset, queue, range.min(), range.max()));
        }
    }

    private List<Write> writes(Order order, Target target, List<Move> moves) throws IOException {
        List<Write> writes = new ArrayList<>();
        if (target.isRetries()) {
            for (int part = 0; part < moves.size(); part++) {
                QueueKey queue = target.queues().get(part);
                writes.add(new Write.Update(new ReaderMutation.Reset(
                        Reader.group(order.groupId(), queue.topicId()),
                        Map.of(queue.queue(), moves.get(part).to()))));
            }
            return writes;
        }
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
