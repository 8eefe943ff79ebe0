package io.sluice.protocol.remoting.admin;

import io.sluice.broker.Session;
import io.sluice.broker.group.Lags;
import io.sluice.broker.topic.OpenTopic;
import io.sluice.catalog.Group;
import io.sluice.catalog.GroupSettings;
import io.sluice.catalog.GroupTopics;
import io.sluice.catalog.RequestContext;
import io.sluice.model.StartAt;
import io.sluice.ops.group.ConsumerOps;
import io.sluice.ops.group.ResetOps;
import io.sluice.ops.stats.StatsOps;
import io.sluice.ops.view.ResetView;
import io.sluice.protocol.remoting.codec.Header;
import io.sluice.store.format.QueueKey;
import io.sluice.store.state.OffsetRange;
import io.sluice.wire.frame.Frame;
import io.vertx.core.Future;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.BinaryOperator;

/** Shows and resets a group's offsets on this broker. */
record ProgressHandler(Session session, ConsumerOps consumers, ResetOps resets, StatsOps figures) {
    /** Sluice does not note how far a consumer has pulled, so nothing shows as in flight. */
    private record Offsets(long brokerOffset, long consumerOffset, long pullOffset, long lastTimestamp) {}

    private record Progress(double consumeTps, OffsetsByQueue<Offsets> offsetTable) {}

    private record Moved(OffsetsByQueue<Long> offsetTable) {}

    private record Position(String topic, long offset, long endOffset) {}

    Future<Frame> show(Frame request) {
        Header header = new Header(request.fields());
        String name = header.text("consumerGroup");
        Group group = session.groups().get(name);
        List<String> topics = Arrays.stream(
                        header.text("topicList", header.text("topic", "")).split(";"))
                .filter(topic -> !topic.isEmpty())
                .toList();
        Frame head = request.head();
        return consumers
                .lagOn(broker(), name, topics.size() == 1 ? topics.get(0) : null)
                .map(rows -> positions(group, rows))
                .compose(positions -> {
                    positions.values().removeIf(position -> !topics.isEmpty() && !topics.contains(position.topic()));
                    return describe(group, positions);
                })
                .compose(progress -> Bodies.answer(head, session.context(), () -> progress));
    }

    /** A timestamp of -1 is the end. Without {@code isForce}, queues only go back. */
    Future<Frame> reset(Frame request) {
        Header header = new Header(request.fields());
        long timeMs = header.number("timestamp");
        int queue = header.integer("queueId", -1);
        long offset = header.number("offset", -1);
        ResetOps.Request order = new ResetOps.Request(
                header.text("group"),
                header.text("topic"),
                broker(),
                queue < 0 ? null : queue,
                null,
                timeMs == -1 ? StartAt.LATEST : new StartAt(Math.max(0, timeMs)),
                queue < 0 || offset < 0 ? null : offset);
        boolean force = queue >= 0 || Boolean.parseBoolean(header.text("isForce", "false"));
        RequestContext cause = AdminProtocol.causedBy(session.connection());
        Frame head = request.head();
        Future<ResetView> reset = subscribe(order, cause)
                .compose(subscribed -> force ? resets.reset(order, cause) : resets.rewind(order, cause));
        return reset.compose(done -> {
            OffsetsByQueue<Long> table = new OffsetsByQueue<>(broker());
            done.moves().forEach(move -> table.put(order.topic(), move.queue(), move.to()));
            return Bodies.answer(head, session.context(), () -> new Moved(table));
        });
    }

    /** RocketMQ's operators choose where a new group starts by resetting it, so that counts as a first use. */
    private Future<?> subscribe(ResetOps.Request order, RequestContext cause) {
        return session.groups()
                .subscribe(session.groups().get(order.group()), session.topics().get(order.topic()), null, () -> cause);
    }

    /** Of a broadcast group's members, the slowest counts. RocketMQ's keep their offsets to themselves. */
    private Map<QueueKey, Position> positions(Group group, List<Lags.Row> rows) {
        Map<QueueKey, Position> positions = new TreeMap<>();
        for (Lags.Row row : rows) {
            OpenTopic topic = session.topics().find(row.topic());
            if (topic != null && (row.member() != null || group.mode() != GroupSettings.Mode.BROADCAST)) {
                positions.merge(
                        new QueueKey(topic.id(), row.queue()),
                        new Position(row.topic(), row.offset(), row.endOffset()),
                        BinaryOperator.minBy(Comparator.comparingLong(Position::offset)));
            }
        }
        QueueKey retries = GroupTopics.stockRetries(group.id());
        OffsetRange range = session.fetcher().range(retries);
        if (range.max() > 0) {
            long committed = Objects.requireNonNullElse(session.progress().committed(group, retries), 0L);
            positions.put(
                    retries,
                    new Position(
                            GroupTopics.RETRY_PREFIX + group.name(), Math.max(range.min(), committed), range.max()));
        }
        return positions;
    }

    private Future<Progress> describe(Group group, Map<QueueKey, Position> positions) {
        Map<QueueKey, Long> lastRead = new HashMap<>();
        positions.forEach((queue, position) -> lastRead.put(queue, position.offset() - 1));
        List<Long> topicIds =
                positions.keySet().stream().map(QueueKey::topicId).distinct().toList();
        return session.fetcher().storeTimes(lastRead).compose(times -> {
            OffsetsByQueue<Offsets> table = new OffsetsByQueue<>(broker());
            positions.forEach((queue, at) -> table.put(
                    at.topic(),
                    queue.queue(),
                    new Offsets(at.endOffset(), at.offset(), at.offset(), times.getOrDefault(queue, 0L))));
            return figures.on(broker(), topicIds)
                    .map(here -> new Progress(here.outTo(group.id()).messagesPerSecond(), table));
        });
    }

    private String broker() {
        return session.topics().broker();
    }
}
