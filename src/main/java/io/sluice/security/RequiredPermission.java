package io.sluice.security;

import io.sluice.catalog.Catalog;
import io.sluice.catalog.Group;
import io.sluice.catalog.GroupTopics;
import io.sluice.catalog.Topic;
import io.sluice.catalog.access.Grant;
import io.sluice.catalog.access.Right;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.model.Text;
import io.sluice.store.format.QueueKey;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A permission that a request needs. An admin has every permission. */
public sealed interface RequiredPermission {
    /** For a refusal: what the caller may not do. */
    String describe();

    /** A permission that is not about a topic or a group. */
    enum Rank implements RequiredPermission {
        /** Any authenticated caller, also the holder of a topic's send token. */
        KNOWN("connect"),
        USER("see what the cluster holds"),
        /** A user that is not a viewer. */
        MEMBER("change anything"),
        VIEWER("see this, which is for viewers and admins"),
        ADMIN("do this, which is for admins");

        private final String action;

        Rank(String action) {
            this.action = action;
        }

        @Override
        public String describe() {
            return action;
        }
    }

    /** A right to one topic or group. */
    record On(Right right, Grant.Kind kind, String name) implements RequiredPermission {
        @Override
        public String describe() {
            String verb = switch (right) {
                case PUBLISH -> "publish to";
                case CONSUME -> kind == Grant.Kind.TOPIC ? "consume from" : "consume as";
                case CREATE -> "create";
                case ADMINISTER -> "administer";
            };
            return verb + (kind == Grant.Kind.TOPIC ? " the topic " : " the group ") + Text.quote(name);
        }
    }

    /**
     * To read a group's retries or dead letters. They are copies of the messages of all its topics, so the right to
     * consume as the group is not enough.
     *
     * @param outliveSubscriptions dead letters stay when their topic is unsubscribed
     */
    record CopiesOf(String group, boolean outliveSubscriptions) implements RequiredPermission {
        @Override
        public String describe() {
            return "read the retries and dead letters of the group " + Text.quote(group);
        }

        List<RequiredPermission> parts(Catalog now) {
            List<RequiredPermission> parts = new ArrayList<>(List.of(RequiredPermission.group(Right.CONSUME, group)));
            parts.addAll(toReadAllOf(now, group));
            Group found = now.findGroup(group);
            if (outliveSubscriptions && found != null) {
                found.orders().unsubscribed().keySet().stream()
                        .flatMap(id -> Stream.ofNullable(now.findTopic(id)))
                        .forEach(topic -> parts.add(topic(Right.CONSUME, topic.name())));
            }
            return parts;
        }
    }

    /** For a request that nobody may make. Tools take this as they do any other that is not supported. */
    static SluiceException withoutRule(String request) {
        return ErrorCode.UNSUPPORTED.exception(request + " is not supported, and has no rule of access.");
    }

    /** A group's retry and dead-letter topics go with the group. */
    static RequiredPermission topic(Right right, String name) {
        String prefix = name.startsWith(GroupTopics.RETRY_PREFIX) ? GroupTopics.RETRY_PREFIX : GroupTopics.DEAD_PREFIX;
        if (!name.startsWith(prefix)) {
            return new On(right, Grant.Kind.TOPIC, name);
        }
        String group = name.substring(prefix.length());
        return switch (right) {
            case CONSUME -> new CopiesOf(group, prefix.equals(GroupTopics.DEAD_PREFIX));
            case PUBLISH -> group(Right.CONSUME, group);
            case CREATE, ADMINISTER -> group(Right.ADMINISTER, group);
        };
    }

    /** To subscribe to a topic and keep offsets in it. Every RocketMQ consumer does so for its group's retry topic. */
    static RequiredPermission toFollow(String topic) {
        return topic.startsWith(GroupTopics.RETRY_PREFIX)
                ? group(Right.CONSUME, topic.substring(GroupTopics.RETRY_PREFIX.length()))
                : topic(Right.CONSUME, topic);
    }

    /** It takes publishing too, or else an owner who is denied that could do it with a token. */
    static List<RequiredPermission> toMakeSendToken(String topic) {
        return List.of(topic(Right.ADMINISTER, topic), topic(Right.PUBLISH, topic));
    }

    /** Only an admin has rights to a topic that has been deleted. */
    static RequiredPermission topic(Right right, Catalog now, long id) {
        Topic topic = now.findTopic(id);
        return topic == null ? Rank.ADMIN : topic(right, topic.name());
    }

    static RequiredPermission group(Right right, String name) {
        return new On(right, Grant.Kind.GROUP, name);
    }

    static List<RequiredPermission> toConsume(String group, String topic) {
        return List.of(group(Right.CONSUME, group), topic(Right.CONSUME, topic));
    }

    /** A subscription is a way to the topic's messages. */
    static List<RequiredPermission> toSubscribe(String group, String topic) {
        return List.of(group(Right.ADMINISTER, group), topic(Right.CONSUME, topic));
    }

    /** For a webhook, which receives all of the group's topics. */
    static List<RequiredPermission> toReadAllOf(Catalog now, String name) {
        Group group = now.findGroup(name);
        return group == null
                ? List.of()
                : now.topicsOf(group)
                        .map(topic -> topic(Right.CONSUME, topic.name()))
                        .toList();
    }

    /** Naming owners gives them every right, so it takes every right. */
    static List<RequiredPermission> toCreate(Grant.Kind kind, String name, @Nullable List<String> owners) {
        return (owners == null || owners.isEmpty()
                        ? Stream.of(Right.CREATE)
                        : Stream.of(Right.CREATE, Right.ADMINISTER))
                .map(right -> kind == Grant.Kind.TOPIC ? topic(right, name) : group(right, name))
                .toList();
    }

    /** A first send also creates its topic. */
    static List<RequiredPermission> toSend(Catalog now, String topic) {
        return now.findTopic(topic) != null || topic.startsWith(GroupTopics.RETRY_PREFIX)
                ? List.of(topic(Right.PUBLISH, topic))
                : List.of(topic(Right.PUBLISH, topic), topic(Right.CREATE, topic));
    }

    /** For a message that is found by its place in the log. */
    static RequiredPermission toRead(Catalog now, QueueKey queue) {
        long groupId = GroupTopics.groupOf(queue);
        if (groupId != 0) {
            Group group = now.findGroup(groupId);
            return group == null
                    ? Rank.ADMIN
                    : new CopiesOf(group.name(), queue.equals(GroupTopics.deadLetters(groupId)));
        }
        return topic(Right.CONSUME, now, queue.topicId());
    }
}
