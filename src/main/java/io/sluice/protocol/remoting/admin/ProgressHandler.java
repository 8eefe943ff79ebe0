package io.sluice.protocol.remoting.admin;

import io.sluice.broker.api.CallerContext;
import io.sluice.broker.api.OffsetService;
import io.sluice.broker.api.QueueBrowser;
import io.sluice.catalog.Group;
import io.sluice.catalog.RequestContext;
import io.sluice.catalog.command.Existing;
import io.sluice.model.StartAt;
import io.sluice.ops.group.ResetOps;
import io.sluice.ops.stats.StatsOps;
import io.sluice.ops.view.ResetView;
import io.sluice.protocol.remoting.codec.Header;
import io.sluice.wire.frame.Frame;
import io.vertx.core.Future;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Shows and resets a group's offsets on this broker. */
record ProgressHandler(
        String broker,
        CallerContext caller,
        QueueBrowser browser,
        OffsetService offsets,
        ResetOps resets,
        StatsOps stats) {
    /** Sluice does not note how far a consumer has pulled, so nothing shows as in flight. */
    private record Offsets(long brokerOffset, long consumerOffset, long pullOffset, long lastTimestamp) {}

    private record Progress(double consumeTps, OffsetsByQueue<Offsets> offsetTable) {}

    private record Moved(OffsetsByQueue<Long> offsetTable) {}

    Future<Frame> show(Header header, Frame head) {
        String name = header.text("consumerGroup");
        Group group = Existing.group(caller.principal().catalog(), name);
        Set<String> topics = Arrays.stream(
                        header.text("topicList", header.text("topic", "")).split(";"))
                .filter(topic -> !topic.isEmpty())
                .collect(Collectors.toSet());
        return browser.progress(name, topics)
                .compose(queues -> describe(group, queues))
                .compose(progress -> Bodies.answer(head, caller.context(), () -> progress));
    }

    /** A timestamp of -1 is the end. Without {@code isForce}, queues only go back. */
    Future<Frame> reset(Header header, Frame head) {
        long timeMs = header.number("timestamp");
        int queue = header.integer("queueId", -1);
        long offset = header.number("offset", -1);
        ResetOps.Request order = new ResetOps.Request(
                header.text("group"),
                header.text("topic"),
                broker,
                queue < 0 ? null : queue,
                null,
                timeMs == -1 ? StartAt.LATEST : new StartAt(Math.max(0, timeMs)),
                queue < 0 || offset < 0 ? null : offset);
        boolean force = queue >= 0 || Boolean.parseBoolean(header.text("isForce", "false"));
        RequestContext cause = caller.causedBy(Tool.ACTOR);
        // RocketMQ's operators choose where a new group starts by resetting it, so that counts as a first use.
        Future<ResetView> reset = offsets.subscribe(order.group(), order.topic(), cause)
                .compose(subscribed -> force ? resets.reset(order, cause) : resets.rewind(order, cause));
        return reset.compose(done -> {
            OffsetsByQueue<Long> table = new OffsetsByQueue<>(broker);
            done.moves().forEach(move -> table.put(order.topic(), move.queue(), move.to()));
            return Bodies.answer(head, caller.context(), () -> new Moved(table));
        });
    }

    private Future<Progress> describe(Group group, List<QueueBrowser.QueueOffset> queues) {
        OffsetsByQueue<Offsets> table = new OffsetsByQueue<>(broker);
        queues.forEach(at -> table.put(
                at.topic(), at.queue(), new Offsets(at.range().max(), at.offset(), at.offset(), at.storeTimeMs())));
        List<Long> topicIds = queues.stream()
                .map(QueueBrowser.QueueOffset::topicId)
                .distinct()
                .toList();
        return stats.on(broker, topicIds)
                .map(here -> new Progress(here.outTo(group.id()).messagesPerSecond(), table));
    }
}
