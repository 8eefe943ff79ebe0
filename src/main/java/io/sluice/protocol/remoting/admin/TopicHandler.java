package io.sluice.protocol.remoting.admin;

import io.sluice.broker.api.CallerContext;
import io.sluice.broker.api.Client;
import io.sluice.broker.api.Counter;
import io.sluice.broker.api.LocalTopic;
import io.sluice.broker.api.MessageSink;
import io.sluice.broker.api.QueueBrowser;
import io.sluice.broker.api.TopicDirectory;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.GroupTopics;
import io.sluice.catalog.KeyValue;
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
import io.sluice.protocol.remoting.codec.JsonBodies;
import io.sluice.protocol.remoting.codec.Responses;
import io.sluice.protocol.remoting.codec.TableByQueue;
import io.sluice.wire.OffsetRange;
import io.sluice.wire.frame.Frame;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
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

    private static final int MAX_ENTRIES = 1000;

    /** The order flag shows that the topic has an order configuration, which tools set along with it. */
    private record TopicConfig(
            @Nullable String topicName,
            int readQueueNums,
            int writeQueueNums,
            int perm,
            boolean order,
            @Nullable Map<String, String> attributes) {
        /** One that takes any type has no attribute, as in RocketMQ. Its dashboard would hide a {@code MIXED} one. */
        static TopicConfig of(Catalog now, Topic topic, String broker) {
            Queues queues = topic.offeredOn(broker);
            MessageType type = topic.profile().messageType();
            return new TopicConfig(
                    topic.name(),
                    queues.readQueues(),
                    queues.writeQueues(),
                    RemotingNamesrv.permOf(topic.name(), queues),
                    now.governance().findValue(KeyValue.ORDER_NAMESPACE, topic.name()) != null,
                    type == MessageType.MIXED ? Map.of() : Map.of(MESSAGE_TYPE, type.name()));
        }

        /** As a single topic's request has them. Those that were exported have no sign. */
        String attributeChanges() {
            return Objects.requireNonNullElse(attributes, Map.<String, String>of()).entrySet().stream()
                    .map(each -> each.getKey().startsWith("-")
                            ? each.getKey()
                            : (each.getKey().startsWith("+") ? "" : "+") + each.getKey() + "=" + each.getValue())
                    .collect(Collectors.joining(","));
        }
    }

    private record NewTopics(@Nullable List<TopicConfig> topicConfigList) {}

    private record Entry(long physicOffset, int physicSize, long tagsCode) {}

    private record Entries(long minQueueIndex, long maxQueueIndex, List<Entry> queueData) {}

    private record TopicConfigs(Map<String, TopicConfig> topicConfigTable) {}

    private record Offsets(long minOffset, long maxOffset, long lastUpdateTimestamp) {}

    private record Status(TableByQueue<Offsets> offsetTable, double topicPutTps) {}

    Future<Frame> put(Header header, Frame head) {
        Queues queues = new Queues(
                header.integer("readQueueNums"),
                header.integer("writeQueueNums"),
                Permission.ofBits(header.integer("perm")));
        return topics.apply(command(header.text("topic"), queues, header.text("attributes", "")))
                .map(Responses.success(head));
    }

    Future<Frame> putAll(Frame request) {
        List<PutTopic> commands =
                JsonBodies.items(
                                JsonBodies.read(request.body(), NewTopics.class).topicConfigList())
                        .stream()
                        .map(each -> command(
                                JsonBodies.required(each.topicName(), "topicName"),
                                new Queues(each.readQueueNums(), each.writeQueueNums(), Permission.ofBits(each.perm())),
                                each.attributeChanges()))
                        .toList();
        return Tool.inTurn(commands, PutTopic::name, topics::apply).map(Responses.success(request));
    }

    /** An application's {@code createTopic} sends these too, and is known by its id once it has sent a heartbeat. */
    private PutTopic command(String name, Queues queues, String attributes) {
        // Apart from this and the type, attributes choose how RocketMQ stores a topic, and change nothing that a client
        // sees.
        if (attributes.toLowerCase(Locale.ROOT).contains("+cleanup.policy=compaction")) {
            throw ErrorCode.UNSUPPORTED.exception("Sluice does not support compacted topics.");
        }
        Client.Seen seen = client.seen();
        RequestContext cause =
                seen.producerGroups().isEmpty() && seen.consumerGroups().isEmpty()
                        ? caller.causedBy(Tool.ACTOR)
                        : caller.causedBy("client " + seen.id());
        return new PutTopic(name, broker, queues, typeIn(attributes), cause);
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
                Responses.json(head, TopicConfig.of(caller.principal().catalog(), topic.topic(), broker)));
    }

    Future<Frame> allConfigs(Frame head) {
        Catalog now = ops.get().groups().catalog().current();
        return Bodies.answer(
                head,
                caller.context(),
                () -> new TopicConfigs(TopicList.on(now, broker::equals).topicList().stream()
                        .flatMap(name -> Stream.ofNullable(
                                now.findTopic(name) != null ? now.findTopic(name) : GroupTopics.find(now, name)))
                        .collect(Collectors.toMap(Topic::name, topic -> TopicConfig.of(now, topic, broker)))));
    }

    Future<Frame> ofSystem(Frame head) {
        Catalog now = caller.principal().catalog();
        return Bodies.answer(head, caller.context(), () -> TopicList.ofSystem(now));
    }

    /** A queue's index, as RocketMQ would have it. A size is that of the stored body. */
    Future<Frame> entries(Header header, Frame head) {
        String topic = header.text("topic");
        int queue = header.integer("queueId");
        long from = header.number("index");
        OffsetRange range = browser.range(topic, queue);
        if (from < range.min() || from > range.max()) {
            throw ErrorCode.NO_SUCH_MESSAGE.exception(
                    "The queue's offsets are from %s to %s.".formatted(range.min(), range.max()));
        }
        List<Entry> entries = new ArrayList<>();
        MessageSink sink = message -> {
            entries.add(new Entry(
                    message.position(),
                    message.body().readableBytes(),
                    Objects.hashCode(message.attributes().tag())));
            return 0;
        };
        return browser.read(topic, queue, from, header.limit("count", MAX_ENTRIES), sink)
                .map(done -> Responses.json(head, new Entries(range.min(), range.max(), entries)));
    }

    Future<Frame> status(Header header, Frame head) {
        LocalTopic topic = topics.get(header.text("topic"));
        return browser.ends(topic.name()).compose(ends -> {
            TableByQueue<Offsets> table = new TableByQueue<>();
            ends.forEach(end -> table.put(
                    end.topic(),
                    broker,
                    end.queue(),
                    new Offsets(end.range().min(), end.range().max(), end.storeTimeMs())));
            return ops.get()
                    .stats()
                    .count(broker, new Counter(Counter.Kind.STORED, topic.id(), 0))
                    .compose(stored -> {
                        double rate = stored.flow().messagesPerSecond();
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
