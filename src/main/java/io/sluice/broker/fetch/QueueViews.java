package io.sluice.broker.fetch;

import io.sluice.catalog.Catalog;
import io.sluice.catalog.GroupTopics;
import io.sluice.catalog.Subscription;
import io.sluice.store.Store;
import io.sluice.store.format.QueueKey;
import io.sluice.wire.OffsetRange;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Queues as clients see them. {@code %RETRY%group} is a view: the group's retry queues, one after the other by their
 * topics' ids. An offset in it changes when an earlier queue grows, so no reader's place is kept. Any other queue is
 * its own one part. Thread-safe.
 */
public record QueueViews(Store store, Supplier<Catalog> catalog) {
    /** A stored queue, the offsets that it has, and the view's offset of its offset 0. */
    public record Part(QueueKey queue, OffsetRange range, long base) {
        long end() {
            return base + range.max();
        }
    }

    public OffsetRange range(QueueKey queue) {
        return GroupTopics.isRetryTopic(queue.topicId())
                ? new OffsetRange(
                        0, parts(queue).stream().mapToLong(Part::end).max().orElse(0))
                : store.queues().range(queue);
    }

    public List<Part> parts(QueueKey queue) {
        if (!GroupTopics.isRetryTopic(queue.topicId())) {
            return List.of(new Part(queue, range(queue), 0));
        }
        long groupId = GroupTopics.groupOf(queue);
        List<Part> parts = new ArrayList<>();
        long base = 0;
        for (long topicId : catalog.get().subscriptions().of(groupId).stream()
                .map(Subscription::topicId)
                .sorted()
                .toList()) {
            QueueKey retries = GroupTopics.retries(groupId, topicId);
            Part part = new Part(retries, range(retries), base);
            parts.add(part);
            base = part.end();
        }
        return parts;
    }

    /** Null at the end and beyond. */
    public @Nullable Part partAt(QueueKey queue, long offset) {
        return parts(queue).stream()
                .filter(part -> offset < part.end())
                .findFirst()
                .orElse(null);
    }

    /** May block. The lowest offset of a message that was stored at that time or later, or else the end. */
    public long offsetAt(QueueKey queue, long timeMs) throws IOException {
        long offset = 0;
        for (Part part : parts(queue)) {
            offset = part.base + store.reader().offsetAt(part.queue, timeMs);
            if (offset < part.end()) {
                break;
            }
        }
        return offset;
    }

    /** May block. 0 if the message is not retained. */
    public long storeTimeMs(QueueKey queue, long offset) throws IOException {
        Part part = partAt(queue, offset);
        return part == null ? 0 : store.reader().storeTimeMs(part.queue, offset - part.base);
    }

    /** May block. Of the oldest message; -1 if there is none. */
    public long earliestStoreTimeMs(QueueKey queue) throws IOException {
        long earliestMs = -1;
        for (Part part : parts(queue)) {
            long timeMs = store.reader().storeTimeMs(part.queue, part.range.min());
            earliestMs = timeMs > 0 && (earliestMs < 0 || timeMs < earliestMs) ? timeMs : earliestMs;
        }
        return earliestMs;
    }
}
