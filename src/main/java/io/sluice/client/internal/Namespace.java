package io.sluice.client.internal;

import io.sluice.model.Message;
import io.sluice.model.Names;
import io.sluice.model.Receipt;
import io.sluice.model.Text;
import io.sluice.model.TopicRoute;
import java.util.List;
import java.util.Locale;

/**
 * A prefix for the names of topics and groups, which RocketMQ's clients write in the same way.
 *
 * @param prefix with its separator, or empty
 */
public record Namespace(String prefix) {
    public static final Namespace NONE = new Namespace("");

    /** A group's own topics have the prefix after this, as part of the group's name. */
    private static final List<String> MARKS = List.of("%RETRY%", "%DLQ%");

    public static Namespace of(String name) {
        if (!name.matches("[A-Za-z0-9_|-]{1,64}")) {
            throw new IllegalArgumentException(
                    "The namespace is " + Text.quote(name) + ". It must be 1 to 64 of A-Z, a-z, 0-9, _, - and |.");
        }
        return new Namespace(name + "%");
    }

    /** Throws if the whole name is not allowed. */
    public String topic(String name) {
        return Names.checkTopic(wrap(Names.checkTopic(name)));
    }

    /** Throws if the whole name is not allowed. */
    public String group(String name) {
        return Names.checkGroup(wrap(Names.checkGroup(name)));
    }

    /** The message, with the prefix on its topic. Throws if the whole name is not allowed. */
    public Message apply(Message message) {
        return message.topic(topic(message.topic()));
    }

    /** The name that the application knows. */
    public String strip(String name) {
        String mark = markOf(name);
        return prefix.isEmpty() || !name.startsWith(prefix, mark.length())
                ? name
                : mark + name.substring(mark.length() + prefix.length());
    }

    TopicRoute strip(TopicRoute route) {
        return new TopicRoute(strip(route.topic()), route.id(), route.version(), route.brokers());
    }

    public Receipt strip(Receipt stored) {
        return new Receipt(
                stored.messageId(),
                strip(stored.topic()),
                stored.broker(),
                stored.queue(),
                stored.offset(),
                stored.dueAt());
    }

    private String wrap(String name) {
        String mark = markOf(name);
        boolean isSystem =
                name.equals(Names.TEMPLATE) || name.toLowerCase(Locale.ROOT).startsWith("rmq_sys_");
        return isSystem || name.startsWith(prefix, mark.length())
                ? name
                : mark + prefix + name.substring(mark.length());
    }

    private static String markOf(String name) {
        return MARKS.stream().filter(name::startsWith).findFirst().orElse("");
    }
}
