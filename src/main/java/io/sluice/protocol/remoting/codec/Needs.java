package io.sluice.protocol.remoting.codec;

import io.sluice.catalog.Catalog;
import io.sluice.catalog.KeyValue;
import io.sluice.catalog.access.Right;
import io.sluice.security.RequiredPermission;
import io.sluice.wire.frame.Frame;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out the rights that a request needs from what it names. */
interface Needs {
    Needs NOTHING = (request, catalog) -> List.of();
    Needs USER = rank(RequiredPermission.Rank.USER);
    Needs VIEWER = rank(RequiredPermission.Rank.VIEWER);
    Needs ADMIN = rank(RequiredPermission.Rank.ADMIN);
    Needs NOBODY_MAY = (request, catalog) -> {
        throw RequiredPermission.withoutRule("Request code " + request.code());
    };

    /** The fields in which admin requests' bodies name groups and topics. */
    record Named(
            @Nullable String groupName,
            @Nullable String consumerGroup,
            @Nullable String topicName,
            @Nullable List<Named> groupConfigList,
            @Nullable List<Named> topicConfigList) {}

    List<RequiredPermission> of(Frame request, Catalog catalog);

    static Needs rank(RequiredPermission.Rank rank) {
        return (request, catalog) -> List.of(rank);
    }

    static Needs topic(Right right) {
        return (request, catalog) -> List.of(RequiredPermission.topic(right, field(request, "topic")));
    }

    static Needs group(Right right, String field) {
        return (request, catalog) -> List.of(RequiredPermission.group(right, field(request, field)));
    }

    static List<RequiredPermission> toSend(Frame request, Catalog catalog) {
        return RequiredPermission.toSend(catalog, SendRequest.topicOf(request));
    }

    static List<RequiredPermission> toConsume(Frame request, Catalog catalog) {
        return RequiredPermission.toConsume(field(request, "consumerGroup"), field(request, "topic"));
    }

    static List<RequiredPermission> toFollow(Frame request, Catalog catalog) {
        return List.of(
                RequiredPermission.group(Right.CONSUME, field(request, "consumerGroup")),
                RequiredPermission.toFollow(field(request, "topic")));
    }

    static List<RequiredPermission> toJoin(Frame request, Catalog catalog) {
        List<RequiredPermission> needs = new ArrayList<>();
        for (Heartbeat.Consumer consumer : JsonBodies.items(
                JsonBodies.read(request.body(), Heartbeat.class).consumerDataSet())) {
            needs.add(RequiredPermission.group(Right.CONSUME, consumer.group()));
            JsonBodies.items(consumer.subscriptionDataSet()).stream()
                    .flatMap(subscription -> Stream.ofNullable(subscription.topic()))
                    .forEach(topic -> needs.add(RequiredPermission.toFollow(topic)));
        }
        return needs;
    }

    static List<RequiredPermission> toLock(Frame request, Catalog catalog) {
        LockRequest lock = JsonBodies.read(request.body(), LockRequest.class);
        return Stream.concat(
                        Stream.of(RequiredPermission.group(Right.CONSUME, lock.group())),
                        lock.queues().stream().map(queue -> RequiredPermission.topic(Right.CONSUME, queue.topic())))
                .toList();
    }

    static List<RequiredPermission> toAcknowledge(Frame request, Catalog catalog) {
        return JsonBodies.read(request.body(), BatchAck.class).runs().stream()
                .map(run -> RequiredPermission.group(Right.CONSUME, run.group()))
                .toList();
    }

    /** It makes the subscription if need be. */
    static List<RequiredPermission> toReset(Frame request, Catalog catalog) {
        return RequiredPermission.toSubscribe(field(request, "group"), field(request, "topic"));
    }

    static List<RequiredPermission> toPutTopic(Frame request, Catalog catalog) {
        return List.of(toChangeTopic(field(request, "topic"), catalog));
    }

    static List<RequiredPermission> toPutTopics(Frame request, Catalog catalog) {
        return JsonBodies.items(JsonBodies.read(request.body(), Named.class).topicConfigList()).stream()
                .map(each -> toChangeTopic(JsonBodies.required(each.topicName(), "topicName"), catalog))
                .toList();
    }

    static List<RequiredPermission> toPutGroups(Frame request, Catalog catalog) {
        return JsonBodies.items(JsonBodies.read(request.body(), Named.class).groupConfigList()).stream()
                .flatMap(each -> toChange(each.groupName(), catalog).stream())
                .toList();
    }

    /** Stack traces show the inside of somebody's application. */
    static List<RequiredPermission> toInspect(Frame request, Catalog catalog) {
        return List.of(
                new Header(request.fields()).flag("jstackEnable")
                        ? RequiredPermission.group(Right.ADMINISTER, field(request, "consumerGroup"))
                        : RequiredPermission.Rank.USER);
    }

    /** A topic's order goes with the topic. */
    static List<RequiredPermission> toPutKey(Frame request, Catalog catalog) {
        return List.of(
                isAboutOrder(request)
                        ? RequiredPermission.topic(Right.ADMINISTER, field(request, "key"))
                        : RequiredPermission.Rank.ADMIN);
    }

    /**
     * Tools delete a topic's order after the topic, when its owner has no rights left, and the key has gone with it.
     */
    static List<RequiredPermission> toDeleteKey(Frame request, Catalog catalog) {
        boolean isGone = isAboutOrder(request)
                && catalog.governance().findValue(KeyValue.ORDER_NAMESPACE, field(request, "key")) == null;
        return isGone ? List.of(RequiredPermission.Rank.USER) : toPutKey(request, catalog);
    }

    static List<RequiredPermission> toReadKeys(Frame request, Catalog catalog) {
        return List.of(isAboutOrder(request) ? RequiredPermission.Rank.USER : RequiredPermission.Rank.VIEWER);
    }

    private static boolean isAboutOrder(Frame request) {
        return field(request, "namespace").equals(KeyValue.ORDER_NAMESPACE);
    }

    private static RequiredPermission toChangeTopic(String topic, Catalog catalog) {
        return RequiredPermission.topic(catalog.findTopic(topic) == null ? Right.CREATE : Right.ADMINISTER, topic);
    }

    static List<RequiredPermission> toPutGroup(Frame request, Catalog catalog) {
        return toChange(JsonBodies.read(request.body(), Named.class).groupName(), catalog);
    }

    static List<RequiredPermission> toSetMode(Frame request, Catalog catalog) {
        return toChange(JsonBodies.read(request.body(), Named.class).consumerGroup(), catalog);
    }

    private static List<RequiredPermission> toChange(@Nullable String name, Catalog catalog) {
        String group = JsonBodies.required(name, "group");
        return List.of(
                RequiredPermission.group(catalog.findGroup(group) == null ? Right.CREATE : Right.ADMINISTER, group));
    }

    private static String field(Frame request, String name) {
        return new Header(request.fields()).text(name);
    }
}
