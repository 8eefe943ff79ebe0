package io.sluice.broker.move;

import io.sluice.broker.group.Readers;
import io.sluice.broker.topic.OpenTopic;
import io.sluice.catalog.Shrink;
import io.sluice.store.Store;
import io.sluice.store.format.QueueKey;
import io.sluice.store.state.GroupQueue;
import io.sluice.store.state.OffsetRange;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** Counts what is left to read in the queues that a shrink removes. It costs queues times groups: not for a loop. */
public record Backlogs(Store store, Readers readers) {
    /** @param unreadByGroup by the group's id, for those that have not read everything */
    record Backlog(long messages, boolean hasReaders, Map<Long, Long> unreadByGroup) {
        /** Messages that no group has asked for yet count as unread. */
        boolean isRead() {
            return messages == 0 || (hasReaders && unreadByGroup.isEmpty());
        }
    }

    Backlog of(OpenTopic topic, Shrink shrink) {
        Set<Long> groups = readers.of(topic.id());
        Map<Long, Long> unread = new HashMap<>();
        long messages = 0;
        for (int number = shrink.count(); number < topic.queues().count(); number++) {
            QueueKey queue = topic.queue(number);
            OffsetRange range = store.queues().range(queue);
            messages += range.max() - range.min();
            for (long group : range.isEmpty() ? Set.<Long>of() : groups) {
                Long committed = store.offsets().find(new GroupQueue(group, queue));
                long left = range.max() - Math.max(range.min(), committed == null ? 0 : committed);
                if (left > 0) {
                    unread.merge(group, left, Long::sum);
                }
            }
        }
        return new Backlog(messages, !groups.isEmpty(), unread);
    }

    /** After a failed sync, messages that the state does not show may still come back at the next start. */
    boolean areCertain() {
        return store.stoppedBy() == null;
    }
}
