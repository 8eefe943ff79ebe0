package io.sluice.broker.pull;

import io.sluice.broker.delivery.ConsumerServices;
import io.sluice.catalog.Group;
import io.sluice.catalog.GroupTopics;
import io.sluice.store.format.QueueKey;
import io.sluice.wire.OffsetRange;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * {@code %RETRY%group} for those who only look at it: the group's retry queues, one after the other by their topics'
 * ids. An offset in it changes when an earlier queue grows, so no reader's place is kept. Thread-safe.
 */
public record RetryTopic(ConsumerServices services) {
    /** A retry queue, and the view's offset of that queue's offset 0. */
    public record Part(QueueKey queue, long base) {}

    /** Of any queue, be it this view. */
    public OffsetRange rangeOf(QueueKey queue) {
        if (GroupTopics.isRetryTopic(queue.topicId())) {
            return new OffsetRange(
                    0,
                    queuesOf(queue)
                            .mapToLong(each -> services.fetcher().range(each).max())
                            .sum());
        }
        return services.fetcher().range(queue);
    }

    /** As far below the view's end as the group has retries left to acknowledge. */
    public long progress(Group group) {
        return queuesOf(GroupTopics.retryTopic(group.id()))
                .mapToLong(queue -> progress(group, queue))
                .sum();
    }

    long progress(Group group, QueueKey retries) {
        return Math.max(
                services.fetcher().range(retries).min(),
                Objects.requireNonNullElse(services.offsets().committed(group, retries), 0L));
    }

    /** An ordinary queue is its own one part, and so is the view at its end. */
    public Part partAt(QueueKey view, long offset) {
        if (!GroupTopics.isRetryTopic(view.topicId())) {
            return new Part(view, 0);
        }
        long base = 0;
        for (QueueKey queue : queuesOf(view).toList()) {
            long end = base + services.fetcher().range(queue).max();
            if (offset < end) {
                return new Part(queue, base);
            }
            base = end;
        }
        return new Part(view, base - services.fetcher().range(view).max());
    }

    private Stream<QueueKey> queuesOf(QueueKey view) {
        long groupId = GroupTopics.groupOf(view);
        return services.groups().topicIds(groupId).stream().map(topicId -> GroupTopics.retries(groupId, topicId));
    }
}
