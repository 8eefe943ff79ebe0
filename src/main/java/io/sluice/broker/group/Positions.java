package io.sluice.broker.group;

import io.sluice.broker.topic.OpenTopic;
import io.sluice.catalog.Group;
import io.sluice.catalog.GroupSettings;
import io.sluice.catalog.GroupTopics;
import io.sluice.catalog.Subscription;
import io.sluice.model.StartAt;
import io.sluice.store.Store;
import io.sluice.store.format.QueueKey;
import io.sluice.store.state.JumpTable;
import io.sluice.store.state.Reader;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads where groups and broadcast members are in their queues. Thread-safe. */
public record Positions(Store store) {
    private static final String READING_ALONE = "rocketmq@";

    /** A RocketMQ consumer that broadcasts. It keeps its offsets itself, so these only say how far it has pulled. */
    public static Reader readingAlone(Group group, long topicId, String clientId) {
        return new Reader(group.id(), topicId, READING_ALONE + clientId);
    }

    /**
     * What is durable now. A reader without an offset of its own takes over from the mode that its group was in
     * before: a broadcast member from the group, and the group from its slowest member.
     */
    public @Nullable Long committed(Reader reader, int queue) {
        Long own = reader.isGroup() ? null : store.broadcast().offsets(reader).get(queue);
        Long shared = own != null ? own : store.offsets().find(reader.in(queue));
        return shared == null && reader.isGroup() ? slowestMember(reader, queue) : shared;
    }

    /** Whose offsets count in the group's mode. RocketMQ's consumers may broadcast in any. */
    public List<Reader> readersOf(Group group, long topicId) {
        boolean broadcasts = group.mode() == GroupSettings.Mode.BROADCAST;
        Reader whole = Reader.group(group.id(), topicId);
        List<Reader> members = membersOf(whole)
                .filter(member -> broadcasts || member.member().startsWith(READING_ALONE))
                .toList();
        boolean wholeCounts =
                members.isEmpty() || (!broadcasts && store.offsets().find(whole.in(0)) != null);
        return Stream.concat(wholeCounts ? Stream.of(whole) : Stream.of(), members.stream())
                .toList();
    }

    /** Where the members with that selector go on. */
    long of(Selector selector, Reader group, int queue) {
        return Math.max(
                store.broadcast().offsets(selector.readerIn(group)).getOrDefault(queue, 0L),
                Objects.requireNonNullElse(committed(group, queue), 0L));
    }

    /**
     * The first offset that the reader has yet to get, even if that has expired. Null if it has not begun, and nothing
     * says where it would have.
     */
    @Nullable
    Long expected(Reader reader, int queue, @Nullable Subscription subscription) {
        Long committed = committed(reader, queue);
        QueueKey key = new QueueKey(reader.topicId(), queue);
        if (committed != null || GroupTopics.groupOf(key) != 0) {
            boolean isOwnRetries = GroupTopics.groupOf(key) == reader.groupId()
                    && !key.equals(GroupTopics.deadLetters(reader.groupId()));
            return committed == null && isOwnRetries ? Long.valueOf(0) : committed;
        }
        JumpTable.Jumps jumps = store.jumps().all().get(new JumpTable.Key(reader, queue));
        if (jumps != null) {
            return jumps.skippedTo();
        }
        return subscription != null && store.queues().firstStoredAtMs(key) >= beginsAtMs(subscription)
                ? Long.valueOf(0)
                : null;
    }

    /** Where the reader goes on: at its offset, or at the first message if it has none or that has expired. */
    public long resume(Reader reader, int queue) {
        long first = store.queues().range(new QueueKey(reader.topicId(), queue)).min();
        return Math.max(first, Objects.requireNonNullElse(committed(reader, queue), first));
    }

    /** How many retained messages lie at or after the reader's offset. */
    public long unread(Reader reader, int queue) {
        long offset = resume(reader, queue);
        return Math.max(
                0, store.queues().range(new QueueKey(reader.topicId(), queue)).max() - offset);
    }

    /**
     * By queue, where the reader would go on if it began now. It may read the disk. One whose client has yet to choose
     * is taken to be at the beginning.
     */
    long[] next(Reader reader, Subscription subscription, OpenTopic topic) throws IOException {
        Long startMs = hasStarted(reader, topic) ? null : subscription.startMs();
        long[] offsets = new long[topic.queues().count()];
        for (int queue = 0; queue < offsets.length; queue++) {
            offsets[queue] = startMs != null
                            && queue < subscription.firstQueuesOn(topic.broker().name())
                    ? store.reader().offsetAt(topic.queue(queue), startMs)
                    : resume(reader, queue);
        }
        return offsets;
    }

    boolean hasStarted(Reader reader, OpenTopic topic) {
        return IntStream.range(0, topic.queues().count()).anyMatch(queue -> committed(reader, queue) != null);
    }

    /** Those that have expired ahead of the reader, which it will find gone when it comes back. */
    long skippedAhead(Reader reader, int queue, @Nullable Subscription subscription) {
        long first = store.queues().range(new QueueKey(reader.topicId(), queue)).min();
        Long expected = first == 0 ? null : expected(reader, queue, subscription);
        if (expected == null || expected >= first) {
            return 0;
        }
        long countedTo = store.jumps().of(reader, queue).skippedTo();
        return Math.max(0, first - Math.max(expected, countedTo));
    }

    private static long beginsAtMs(Subscription subscription) {
        Long startMs = subscription.startMs();
        return startMs == null || startMs == StartAt.EARLIEST.timeMs() ? subscription.createdAtMs() : startMs;
    }

    private Stream<Reader> membersOf(Reader group) {
        return store.broadcast().membersOf(group.groupId(), group.topicId()).stream()
                .filter(member -> !member.isFilter());
    }

    private @Nullable Long slowestMember(Reader group, int queue) {
        return membersOf(group)
                .map(member -> store.broadcast().offsets(member).get(queue))
                .filter(Objects::nonNull)
                .min(Comparator.naturalOrder())
                .orElse(null);
    }
}
