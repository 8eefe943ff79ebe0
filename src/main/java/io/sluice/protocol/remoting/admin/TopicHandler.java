package io.sluice.protocol.remoting.admin;

import io.sluice.broker.Session;
import io.sluice.broker.client.Client;
import io.sluice.broker.topic.OpenTopic;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.RequestContext;
import io.sluice.catalog.Topic;
import io.sluice.catalog.command.PutTopic;
import io.sluice.model.ErrorCode;
import io.sluice.model.Permission;
import io.sluice.model.Queues;
import io.sluice.model.SluiceException;
import io.sluice.ops.Operations;
import io.sluice.protocol.remoting.RemotingNamesrv;
import io.sluice.protocol.remoting.codec.Header;
import io.sluice.protocol.remoting.codec.Responses;
import io.sluice.store.format.QueueKey;
import io.sluice.store.state.OffsetRange;
import io.sluice.wire.frame.Frame;
import io.vertx.core.Future;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Creates, changes, shows and deletes topics, as far as they are on this broker. */
record TopicHandler(Session session, Supplier<Operations> ops) {
    private record TopicConfig(String topicName, int readQueueNums, int writeQueueNums, int perm) {
        TopicConfig(String name, Queues queues) {
            this(name, queues.readQueues(), queues.writeQueues(), RemotingNamesrv.permOf(name, queues));
        }
    }

    private record TopicConfigs(Map<String, TopicConfig> topicConfigTable) {}

    private record Offsets(long minOffset, long maxOffset, long lastUpdateTimestamp) {}

    private record Status(OffsetsByQueue<Offsets> offsetTable, double topicPutTps) {}

    /** An application's {@code createTopic} sends this too, and is known by its id once it has sent a heartbeat. */
    Future<Frame> put(Frame request) {
        Header header = new Header(request.fields());
        // The other attributes choose how RocketMQ stores or checks a topic, and change nothing that a client sees.
        if (header.text("attributes", "").toLowerCase(Locale.ROOT).contains("+cleanup.policy=compaction")) {
            throw new SluiceException(ErrorCode.UNSUPPORTED, "Sluice does not support compacted topics.");
        }
        String name = header.text("topic");
        Queues queues = new Queues(
                header.integer("readQueueNums"),
                header.integer("writeQueueNums"),
                Permission.ofBits(header.integer("perm")));
        Client.Seen client = session.client().seen();
        RequestContext cause =
                client.producerGroups().isEmpty() && client.consumerGroups().isEmpty()
                        ? AdminProtocol.causedBy(session.connection())
                        : Session.causedBy(session.connection(), "client " + client.id());
        return session.topics()
                .apply(new PutTopic(name, broker(), queues, cause))
                .map(Responses.success(request));
    }

    Future<Frame> delete(Frame request) {
        return ops.get()
                .retiring()
                .takeOff(
                        new Header(request.fields()).text("topic"),
                        broker(),
                        AdminProtocol.causedBy(session.connection()))
                .map(Responses.success(request));
    }

    Future<Frame> config(Frame request) {
        OpenTopic topic = named(request);
        return Future.succeededFuture(Responses.json(
                request, new TopicConfig(topic.name(), topic.topic().offeredOn(broker()))));
    }

    Future<Frame> allConfigs(Frame request) {
        Catalog now = ops.get().groups().catalog().current();
        return Bodies.answer(
                request,
                session.context(),
                () -> new TopicConfigs(now.topics().stream()
                        .filter(topic -> topic.placement().containsKey(broker()))
                        .collect(Collectors.toMap(
                                Topic::name, topic -> new TopicConfig(topic.name(), topic.offeredOn(broker()))))));
    }

    Future<Frame> status(Frame request) {
        OpenTopic topic = named(request);
        Frame head = request.head();
        Map<QueueKey, OffsetRange> ranges = new TreeMap<>();
        Map<QueueKey, Long> lastOffsets = new HashMap<>();
        for (int number = 0; number < topic.queues().count(); number++) {
            OffsetRange range = session.fetcher().range(topic.queue(number));
            ranges.put(topic.queue(number), range);
            lastOffsets.put(topic.queue(number), range.max() - 1);
        }
        return session.fetcher().storeTimes(lastOffsets).compose(times -> {
            OffsetsByQueue<Offsets> table = new OffsetsByQueue<>(broker());
            ranges.forEach((queue, range) -> table.put(
                    topic.name(), queue.queue(), new Offsets(range.min(), range.max(), times.getOrDefault(queue, 0L))));
            return ops.get().figures().on(broker(), List.of(topic.id())).compose(figures -> {
                double rate = figures.topics().stream()
                        .mapToDouble(each -> each.in().messagesPerSecond())
                        .sum();
                return Bodies.answer(head, session.context(), () -> new Status(table, rate));
            });
        });
    }

    private OpenTopic named(Frame request) {
        return session.topics().get(new Header(request.fields()).text("topic"));
    }

    private String broker() {
        return session.topics().broker();
    }
}
