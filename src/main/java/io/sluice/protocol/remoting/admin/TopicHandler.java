package io.sluice.protocol.remoting.admin;

import io.sluice.broker.api.CallerContext;
import io.sluice.broker.api.Client;
import io.sluice.broker.api.LocalTopic;
import io.sluice.broker.api.QueueBrowser;
import io.sluice.broker.api.TopicDirectory;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.RequestContext;
import io.sluice.catalog.Topic;
import io.sluice.catalog.command.PutTopic;
import io.sluice.model.ErrorCode;
import io.sluice.model.Permission;
import io.sluice.model.Queues;
import io.sluice.ops.Operations;
import io.sluice.protocol.remoting.RemotingNamesrv;
import io.sluice.protocol.remoting.codec.Header;
import io.sluice.protocol.remoting.codec.Responses;
import io.sluice.wire.frame.Frame;
import io.vertx.core.Future;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Creates, changes, shows and deletes topics, as far as they are on this broker. */
record TopicHandler(
        String broker,
        CallerContext caller,
        Client client,
        TopicDirectory topics,
        QueueBrowser browser,
        Supplier<Operations> ops) {
    private record TopicConfig(String topicName, int readQueueNums, int writeQueueNums, int perm) {
        TopicConfig(String name, Queues queues) {
            this(name, queues.readQueues(), queues.writeQueues(), RemotingNamesrv.permOf(name, queues));
        }
    }

    private record TopicConfigs(Map<String, TopicConfig> topicConfigTable) {}

    private record Offsets(long minOffset, long maxOffset, long lastUpdateTimestamp) {}

    private record Status(OffsetsByQueue<Offsets> offsetTable, double topicPutTps) {}

    /** An application's {@code createTopic} sends this too, and is known by its id once it has sent a heartbeat. */
    Future<Frame> put(Header header, Frame head) {
        // The other attributes choose how RocketMQ stores or checks a topic, and change nothing that a client sees.
        if (header.text("attributes", "").toLowerCase(Locale.ROOT).contains("+cleanup.policy=compaction")) {
            throw ErrorCode.UNSUPPORTED.exception("Sluice does not support compacted topics.");
        }
        String name = header.text("topic");
        Queues queues = new Queues(
                header.integer("readQueueNums"),
                header.integer("writeQueueNums"),
                Permission.ofBits(header.integer("perm")));
        Client.Seen seen = client.seen();
        RequestContext cause =
                seen.producerGroups().isEmpty() && seen.consumerGroups().isEmpty()
                        ? caller.causedBy(Tool.ACTOR)
                        : caller.causedBy("client " + seen.id());
        return topics.apply(new PutTopic(name, broker, queues, cause)).map(Responses.success(head));
    }

    Future<Frame> delete(Header header, Frame head) {
        return ops.get()
                .retiring()
                .takeOff(header.text("topic"), broker, caller.causedBy(Tool.ACTOR))
                .map(Responses.success(head));
    }

    Future<Frame> config(Header header, Frame head) {
        LocalTopic topic = topics.get(header.text("topic"));
        return Future.succeededFuture(
                Responses.json(head, new TopicConfig(topic.name(), topic.topic().offeredOn(broker))));
    }

    Future<Frame> allConfigs(Frame head) {
        Catalog now = ops.get().groups().catalog().current();
        return Bodies.answer(
                head,
                caller.context(),
                () -> new TopicConfigs(now.topics().stream()
                        .filter(topic -> topic.placement().containsKey(broker))
                        .collect(Collectors.toMap(
                                Topic::name, topic -> new TopicConfig(topic.name(), topic.offeredOn(broker))))));
    }

    Future<Frame> status(Header header, Frame head) {
        LocalTopic topic = topics.get(header.text("topic"));
        return browser.ends(topic.name()).compose(ends -> {
            OffsetsByQueue<Offsets> table = new OffsetsByQueue<>(broker);
            ends.forEach(end -> table.put(
                    end.topic(),
                    end.queue(),
                    new Offsets(end.range().min(), end.range().max(), end.storeTimeMs())));
            return ops.get().stats().on(broker, List.of(topic.id())).compose(stats -> {
                double rate = stats.in().messagesPerSecond();
                return Bodies.answer(head, caller.context(), () -> new Status(table, rate));
            });
        });
    }
}
