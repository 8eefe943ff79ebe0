package io.sluice.protocol.remoting.admin;

import io.sluice.broker.api.CallerContext;
import io.sluice.broker.api.OffsetService;
import io.sluice.broker.api.QueueBrowser;
import io.sluice.broker.api.QueueBrowser.GroupOffset;
import io.sluice.broker.api.QueueBrowser.TopicProgress;
import io.sluice.catalog.Governance;
import io.sluice.catalog.KeyValue;
import io.sluice.catalog.RequestContext;
import io.sluice.model.StartAt;
import io.sluice.ops.group.ResetOps;
import io.sluice.ops.view.ResetView;
import io.sluice.protocol.remoting.codec.Header;
import io.sluice.protocol.remoting.codec.TableByQueue;
import io.sluice.wire.frame.Frame;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Shows and resets a group's offsets on this broker. */
record ProgressHandler(
        String broker, CallerContext caller, QueueBrowser browser, OffsetService offsets, ResetOps resets) {
    private record Offsets(long brokerOffset, long consumerOffset, long pullOffset, long lastTimestamp) {}

    private record Progress(double consumeTps, TableByQueue<Offsets> offsetTable) {}

    private record AllProgress(
            List<Map<String, List<Progress>>> consumeStatsList, long totalDiff, long totalInflightDiff) {}

    private record GroupList(List<String> groupList) {}

    private record Moved(TableByQueue<Long> offsetTable) {}

    Future<Frame> show(Header header, Frame head) {
        String name = header.text("consumerGroup");

        Set<String> topics = Arrays.stream(
                        header.text("topicList", header.text("topic", "")).split(";"))
                .filter(topic -> !topic.isEmpty())
                .collect(Collectors.toSet());
        return browser.progress(name, topics)
                .compose(found -> Bodies.answer(head, caller.context(), () -> describe(found)));
    }

    Future<Frame> showAll(Header header, Frame head) {
        Governance now = caller.principal().catalog().governance();
        Predicate<TopicProgress> isWanted = header.flag("isOrder")
                ? topic -> now.findValue(KeyValue.ORDER_NAMESPACE, topic.topic()) != null
                : topic -> true;
        return browser.allProgress()
                .compose(byGroup -> Bodies.answer(head, caller.context(), () -> {
                    List<Map<String, List<Progress>>> groups = new ArrayList<>();
                    byGroup.forEach((group, topics) -> groups.add(Map.of(
                            group,
                            topics.stream()
                                    .filter(isWanted)
                                    .map(topic -> describe(List.of(topic)))
                                    .toList())));
                    List<GroupOffset> queues = byGroup.values().stream()
                            .flatMap(List::stream)
                            .filter(isWanted)
                            .flatMap(topic -> topic.queues().stream())
                            .toList();
                    return new AllProgress(
                            groups,
                            queues.stream()
                                    .mapToLong(each ->
                                            each.at().range().max() - each.at().offset())
                                    .sum(),
                            queues.stream().mapToLong(GroupOffset::inFlight).sum());
                }));
    }

    Future<Frame> topics(Header header, Frame head) {
        return browser.progress(header.text("group"), Set.of())
                .compose(found -> Bodies.answer(
                        head,
                        caller.context(),
                        () -> new TopicList(
                                found.stream().map(TopicProgress::topic).toList())));
    }

    Future<Frame> groups(Header header, Frame head) {
        return browser.readersOf(header.text("topic"))
                .compose(groups -> Bodies.answer(head, caller.context(), () -> new GroupList(groups)));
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
            TableByQueue<Long> table = new TableByQueue<>();
            done.moves().forEach(move -> table.put(order.topic(), broker, move.queue(), move.to()));
            return Bodies.answer(head, caller.context(), () -> new Moved(table));
        });
    }

    private Progress describe(List<TopicProgress> topics) {
        TableByQueue<Offsets> table = new TableByQueue<>();
        topics.stream().flatMap(topic -> topic.queues().stream()).forEach(each -> {
            QueueBrowser.QueueOffset at = each.at();
            table.put(
                    at.topic(),
                    broker,
                    at.queue(),
                    new Offsets(at.range().max(), at.offset(), at.offset() + each.inFlight(), at.storeTimeMs()));
        });
        return new Progress(
                topics.stream().mapToDouble(TopicProgress::deliveredPerSecond).sum(), table);
    }
}
