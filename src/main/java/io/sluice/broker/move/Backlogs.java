package io.sluice.broker.move;

import io.sluice.broker.group.Positions;
import io.sluice.broker.group.Readers;
import io.sluice.broker.topic.OpenTopic;
import io.sluice.catalog.GroupTopics;
import io.sluice.catalog.Shrink;
import io.sluice.store.Store;
import io.sluice.store.format.QueueKey;
import io.sluice.wire.OffsetRange;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.LongStream;

/** Counts what is left to read in the queues that a shrink removes. It costs queues times groups: not for a loop. */
public record Backlogs(Store store, Readers readers) {
    /**
     * @param unreadByGroup by the group's id, for those that have not read everything
     * @param timers and undecided transactions, whose messages would land here after the topic has left
     * @param deadLetters which could not be resent after the topic has left
     * @param isKept whether the queues have messages of a topic that is kept for longer than the log, read or not
     */
    record Backlog(
            long messages,
            boolean hasReaders,
            Map<Long, Long> unreadByGroup,
            long timers,
            long deadLetters,
            boolean isKept) {
        /** Messages that no group has asked for yet count as unread. */
        boolean isRead() {
            return !isKept
                    && timers == 0
                    && deadLetters == 0
                    && unreadByGroup.isEmpty()
                    && (messages == 0 || hasReaders);
        }
    }

    /** A failing message moves among timers, queues and dead letters, so those are looked at before and after. */
    Backlog of(OpenTopic topic, Shrink shrink) {
        Set<Long> groups = readers.of(topic.id());
        long deadLetters = deadLetters(topic, shrink, groups);
        long timers = timers(topic, shrink, groups);
        Map<Long, Long> unread = new HashMap<>();
        long messages = 0;
        for (int number = shrink.count(); number < topic.queues().count(); number++) {
            QueueKey queue = topic.queue(number);
            OffsetRange range = store.queues().range(queue);
            messages += range.max() - range.min();
            for (long group : range.isEmpty() ? Set.<Long>of() : groups) {
                addUnread(group, queue, unread);
            }
        }
        for (long group : shrink.leavesBroker() ? groups : Set.<Long>of()) {
            addUnread(group, GroupTopics.retryTopic(group), unread);
            addUnread(group, GroupTopics.retries(group, topic.id()), unread);
        }
        return new Backlog(
                messages,
                !groups.isEmpty(),
                unread,
                Math.max(timers, timers(topic, shrink, groups)),
                Math.max(deadLetters, deadLetters(topic, shrink, groups)),
                messages > 0 && store.archives(topic.id()));
    }

    private void addUnread(long group, QueueKey queue, Map<Long, Long> unread) {
        Positions positions = new Positions(store);
        long left = readers.behind(group, queue, positions).stream()
                .mapToLong(reader -> positions.unread(reader, queue.queue()))
                .max()
                .orElse(0);
        if (left > 0) {
            unread.merge(group, left, Long::sum);
        }
    }

    private long deadLetters(OpenTopic topic, Shrink shrink, Set<Long> groups) {
        return shrink.leavesBroker()
                ? groups.stream()
                        .mapToLong(group -> store.held().count(GroupTopics.deadLetters(group), topic.id()))
                        .sum()
                : 0;
    }

    private long timers(OpenTopic topic, Shrink shrink, Set<Long> groups) {
        if (!shrink.leavesBroker()) {
            return 0;
        }
        LongStream retryTopics =
                groups.stream().mapToLong(group -> GroupTopics.retryTopic(group).topicId());
        // A transaction may become a timer, so it is counted first.
        return store.transactions().countIn(topic.id())
                + store.timers().pendingIn(topic.id())
                + retryTopics.map(store.timers()::pendingIn).sum();
    }
}
