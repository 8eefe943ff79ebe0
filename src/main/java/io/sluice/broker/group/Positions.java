package io.sluice.broker.group;

import io.sluice.broker.topic.OpenTopic;
import io.sluice.catalog.Group;
import io.sluice.catalog.GroupSettings;
import io.sluice.catalog.Subscription;
import io.sluice.store.Store;
import io.sluice.store.format.QueueKey;
import io.sluice.store.state.OffsetRange;
import io.sluice.store.state.Reader;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads where groups and broadcast members are in their queues. Thread-safe. */
public record Positions(Store store) {
    /**
     * What is durable now. A reader without an offset of its own takes over from the mode that its group was in
     * before: a broadcast member from the group, and the group from its slowest member.
     */
    public @Nullable Long committed(Reader reader, int queue) {
        Long own = reader.isGroup() ? null : store.broadcast().offsets(reader).get(queue);
        Long shared = own != null ? own : store.offsets().find(reader.in(queue));
        return shared == null && reader.isGroup() ? slowestMember(reader, queue) : shared;
    }

    /** Whose offsets count in the group's mode. */
    public List<Reader> readersOf(Group group, long topicId) {
        List<Reader> members = group.mode() == GroupSettings.Mode.BROADCAST
                ? List.copyOf(store.broadcast().membersOf(group.id(), topicId))
                : List.of();
        return members.isEmpty() ? List.of(Reader.group(group.id(), topicId)) : members;
    }

    /** How many retained messages lie at or after the reader's offset. */
    public long unread(Reader reader, int queue) {
        OffsetRange range = store.queues().range(new QueueKey(reader.topicId(), queue));
        return Math.max(
                0, range.max() - Math.max(range.min(), Objects.requireNonNullElse(committed(reader, queue), 0L)));
    }

    /**
     * By queue, where the reader would go on if it began now. It may read the disk. One whose client has yet to choose
     * is taken to be at the beginning.
     */
    long[] next(Reader reader, Subscription subscription, OpenTopic topic) throws IOException {
        Long startMs = hasStarted(reader, topic) ? null : subscription.startMs();
        long[] offsets = new long[topic.queues().count()];
        for (int queue = 0; queue < offsets.length; queue++) {
            QueueKey key = topic.queue(queue);
            offsets[queue] = startMs != null
                            && queue < subscription.firstQueuesOn(topic.broker().name())
                    ? store.reader().offsetAt(key, startMs)
                    : Math.max(
                            store.queues().range(key).min(), Objects.requireNonNullElse(committed(reader, queue), 0L));
        }
        return offsets;
    }

    boolean hasStarted(Reader reader, OpenTopic topic) {
        return IntStream.range(0, topic.queues().count()).anyMatch(queue -> committed(reader, queue) != null);
    }

    /** Those that have been recorded, and those that the reader will find gone when it comes back. */
    long skipped(Reader reader, int queue) {
        long first = store.queues().range(new QueueKey(reader.topicId(), queue)).min();
        return store.jumps()
                .of(reader, queue)
                .plusSkip(Objects.requireNonNullElse(committed(reader, queue), first), first)
                .skipped();
    }

    private @Nullable Long slowestMember(Reader group, int queue) {
        return store.broadcast().membersOf(group.groupId(), group.topicId()).stream()
                .map(member -> store.broadcast().offsets(member).get(queue))
                .filter(Objects::nonNull)
                .min(Comparator.naturalOrder())
                .orElse(null);
    }
}
