package io.sluice.store.log;

import io.sluice.store.archive.Archive;
import io.sluice.store.archive.ArchiveException;
import io.sluice.store.archive.ArchivedObject;
import io.sluice.store.format.QueueKey;
import io.sluice.store.index.QueueIndex;
import io.sluice.store.index.QueueRow;
import io.sluice.store.state.ArchivedTopic;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Drops a topic's oldest objects when they are past its retention or its cap. For the archiver's thread. */
final class ArchiveExpiry {
    /** When a topic's oldest object was written, so that the store is not asked until something is due. */
    private record Oldest(long number, long writtenByMs) {}

    private final Recovered log;
    private final Archive archive;
    private final QueueIndex index;
    private final TopicSizes sizes;
    private final Map<Long, Oldest> oldest = new HashMap<>();

    ArchiveExpiry(Recovered log, Archive archive, QueueIndex index, TopicSizes sizes) {
        this.log = log;
        this.archive = archive;
        this.index = index;
        this.sizes = sizes;
    }

    /** Returns whether any object has been dropped.  */
    boolean apply(long topicId, ArchivedTopic topic, RetentionPolicy policy, ArchiveJournal journal)
            throws IOException {
        long expiredByMs = log.clock().runningMs() - policy.maxAgeMsOf(topicId);
        long maxBytes = policy.maxBytesOf(topicId);
        long room = maxBytes == Long.MAX_VALUE ? maxBytes : maxBytes - sizes.bytesFrom(topicId, topic.position());
        if (topic.writtenByMs() < expiredByMs || room <= 0) {
            journal.trim(endOffsets(topicId, topic.position()));
            journal.replace(topicId, topic, topic.from(topic.next(), topic.totalBytes()));
            oldest.remove(topicId);
            return true;
        }
        if (topic.bytes() <= room && (expiredByMs < 0 || oldestWrittenByMs(topicId, topic) >= expiredByMs)) {
            return false;
        }

        long kept = archive.first(
                topicId,
                topic,
                object -> object.header().writtenByMs() >= expiredByMs
                        && topic.totalBytes() - object.header().bytesBefore() <= room);
        if (kept == topic.first()) {
            return false;
        }
        ArchivedObject last = archive.open(topicId, topic, kept - 1);
        journal.trim(last.index().rows().stream().collect(Collectors.toMap(QueueRow::queue, QueueRow::endOffset)));
        journal.replace(
                topicId,
                topic,
                topic.from(kept, last.header().bytesBefore() + last.header().bytes()));
        return true;
    }

    void forgetAllBut(Set<Long> topicIds) {
        oldest.keySet().retainAll(topicIds);
    }

    /** A missing object counts as due, so that a search looks past it. */
    private long oldestWrittenByMs(long topicId, ArchivedTopic topic) throws IOException {
        Oldest known = oldest.get(topicId);
        try {
            if (known == null || known.number != topic.first()) {
                known = new Oldest(
                        topic.first(),
                        archive.open(topicId, topic, topic.first()).header().writtenByMs());
                oldest.put(topicId, known);
            }
            return known.writtenByMs;
        } catch (ArchiveException e) {
            if (e.concernsOneObject()) {
                return Long.MIN_VALUE;
            }
            throw e;
        }
    }

    /**
     * By the log alone, so that an archive which cannot be read still expires: each queue's first offset from there.
     */
    private Map<QueueKey, Long> endOffsets(long topicId, long position) throws IOException {
        Map<QueueKey, Long> ends = new HashMap<>();
        for (QueueKey queue : log.state().queues().keys()) {
            if (queue.topicId() == topicId) {
                ends.put(queue, log.segments().despiteRetention(() -> endOffset(queue, position)));
            }
        }
        return ends;
    }

    private long endOffset(QueueKey queue, long position) throws IOException {
        long end = log.state().queues().range(queue).max();
        QueueIndex.Found first = index.find(new QueueIndex.Search(queue, 0, Long.MIN_VALUE, end, 1, 0));
        return first == null
                ? end
                : Math.max(first.entries().get(0).firstOffset(), index.endOffsetBefore(queue, position));
    }
}
