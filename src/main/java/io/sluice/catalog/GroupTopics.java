package io.sluice.catalog;

import io.sluice.catalog.common.Profile;
import io.sluice.model.Limits;
import io.sluice.model.Permission;
import io.sluice.model.Queues;
import io.sluice.store.format.QueueKey;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The topics and queues that every group has on every broker. They derive from its record, and have none of their own.
 *
 * <p>A group's retries are in one queue of each topic, numbered above any that a route can show. {@code %RETRY%group}
 * is a view of them. Its own queue holds only retries that 0.1.0 stored, until they have been migrated.
 */
public final class GroupTopics {
    public static final String RETRY_PREFIX = "%RETRY%";
    public static final String DEAD_PREFIX = "%DLQ%";

    private static final long RETRY_BIT = 1L << 60;
    private static final long DEAD_BIT = 1L << 61;

    private GroupTopics() {}

    public static QueueKey retryTopic(long groupId) {
        return new QueueKey(groupId | RETRY_BIT, 0);
    }

    public static QueueKey retries(long groupId, long topicId) {
        return new QueueKey(topicId, Math.toIntExact(Limits.MAX_QUEUES_PER_BROKER + groupId));
    }

    public static QueueKey deadLetters(long groupId) {
        return new QueueKey(groupId | DEAD_BIT, 0);
    }

    public static boolean isDerived(long topicId) {
        return topicId != recordId(topicId);
    }

    public static boolean isRetryTopic(long topicId) {
        return (topicId & RETRY_BIT) != 0;
    }

    /** The id of the topic's own record, or of the group that it derives from. */
    public static long recordId(long topicId) {
        return topicId & ~(RETRY_BIT | DEAD_BIT);
    }

    /** The id of the group whose retries or dead letters the queue has; 0 for an ordinary one. */
    public static long groupOf(QueueKey queue) {
        return isDerived(queue.topicId())
                ? recordId(queue.topicId())
                : Math.max(0, queue.queue() - Limits.MAX_QUEUES_PER_BROKER);
    }

    public static @Nullable Topic find(Catalog catalog, String name) {
        boolean retry = name.startsWith(RETRY_PREFIX);
        Group group = retry || name.startsWith(DEAD_PREFIX)
                ? catalog.findGroup(name.substring((retry ? RETRY_PREFIX : DEAD_PREFIX).length()))
                : null;
        return group == null ? null : derive(catalog, group, retry);
    }

    public static @Nullable Topic find(Catalog catalog, long topicId) {
        Group group = isDerived(topicId) ? catalog.findGroup(recordId(topicId)) : null;
        return group == null ? null : derive(catalog, group, isRetryTopic(topicId));
    }

    private static Topic derive(Catalog catalog, Group group, boolean retry) {
        Queues queues = new Queues(1, 1, retry ? Permission.READ_WRITE : Permission.READ);
        return new Topic(
                group.id() | (retry ? RETRY_BIT : DEAD_BIT),
                (retry ? RETRY_PREFIX : DEAD_PREFIX) + group.name(),
                group.version(),
                Topic.Origin.SYSTEM,
                catalog.brokers().stream().collect(Collectors.toMap(Broker::name, broker -> queues)),
                Map.of(),
                null,
                group.createdAtMs(),
                "the group " + group.name(),
                CreationInfo.UNKNOWN,
                Profile.NONE);
    }
}
