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
import io.sluice.model.MessageType;
import io.sluice.model.Permission;
import io.sluice.model.Queues;
import io.sluice.model.Text;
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
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Creates, changes, shows and deletes topics, as far as they are on this broker. */
record TopicHandler(
        String broker,
        CallerContext caller,
        Client client,
        TopicDirectory topics,
        QueueBrowser browser,
        Supplier<Operations> ops) {
    private static final String MESSAGE_TYPE = "message.type";

    private record TopicConfig(
            String topicName, int readQueueNums, int writeQueueNums, int perm, Map<String, String> attributes) {
        static TopicConfig of(Topic topic, String broker) {
            Queues queues = topic.offeredOn(broker);
            return new TopicConfig(
                    topic.name(),
                    queues.readQueues(),
                    queues.writeQueues(),
                    RemotingNamesrv.permOf(topic.name(), queues),
                    Map.of(MESSAGE_TYPE, topic.profile().messageType().name()));
        }
    }

    private record TopicConfigs(Map<String, TopicConfig> topicConfigTable) {}

    private record Offsets(long minOffset, long maxOffset, long lastUpdateTimestamp) {}

    private record Status(OffsetsByQueue<Offsets> offsetTable, double topicPutTps) {}

    /** An application's {@code createTopic} sends this too, and is known by its id once it has sent a heartbeat. */
    Future<Frame> put(Header header, Frame head) {
        // Apart from this and the type, attributes choose how RocketMQ stores a topic, and change nothing that a client
        // sees.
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
        return topics.apply(new PutTopic(name, broker, queues, typeIn(header.text("attributes", "")), cause))
                .map(Responses.success(head));
    }

    Future<Frame> delete(Header header, Frame head) {
        return ops.get()
                .retiring()
                .takeOff(header.text("topic"), broker, caller.causedBy(Tool.ACTOR))
                .map(Responses.success(head));
    }

    Future<Frame> config(Header header, Frame head) {
        LocalTopic topic = topics.get(header.text("topic"));
        return Future.succeededFuture(Responses.json(head, TopicConfig.of(topic.topic(), broker)));
    }

    Future<Frame> allConfigs(Frame head) {
        Catalog now = ops.get().groups().catalog().current();
        return Bodies.answer(
                head,
                caller.context(),
                () -> new TopicConfigs(now.topics().stream()
                        .filter(topic -> topic.placement().containsKey(broker))
                        .collect(Collectors.toMap(Topic::name, topic -> TopicConfig.of(topic, broker)))));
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

    /** Attributes come as {@code +NAME=VALUE} and {@code -NAME}, with commas between. Null leaves the type as it is. */
    private static @Nullable MessageType typeIn(String attributes) {
        for (String change : attributes.split(",", -1)) {
            if (change.equals("-" + MESSAGE_TYPE) || change.equals("+" + MESSAGE_TYPE + "=UNSPECIFIED")) {
                return MessageType.MIXED;
            }
            if (change.startsWith("+" + MESSAGE_TYPE + "=")) {
                String name = change.substring(change.indexOf('=') + 1);
                return Stream.of(MessageType.values())
                        .filter(type -> type.name().equalsIgnoreCase(name))
                        .findFirst()
                        .orElseThrow(() -> ErrorCode.INVALID_REQUEST.exception("The message.type %s is not one of %s."
                                .formatted(Text.quote(name), List.of(MessageType.values()))));
            }
        }
        return null;
    }
}
