package io.sluice.store.state;

import io.netty.buffer.ByteBuf;
import org.pcollections.HashTreePMap;
import org.pcollections.PMap;

/** What each topic has in the archive. Any thread may read it. */
public final class ArchiveTable {
    private volatile long lineage;
    private volatile PMap<Long, ArchivedTopic> topics = HashTreePMap.empty();
    private volatile int droppedTopics;

    ArchiveTable() {}

    /** As in {@link io.sluice.store.format.ObjectName.Uploader}; 0 until something is to be archived. */
    public long lineage() {
        return lineage;
    }

    public ArchivedTopic of(long topicId) {
        return topics.getOrDefault(topicId, ArchivedTopic.NONE);
    }

    /** By topic id. It does not change. */
    public PMap<Long, ArchivedTopic> all() {
        return topics;
    }

    /** Rises whenever a deleted topic leaves objects behind. */
    public int droppedTopics() {
        return droppedTopics;
    }

    void apply(ArchiveChange change) {
        lineage = change.lineage();
        change.topics().forEach((id, topic) -> topics = topic.isEmpty() ? topics.minus(id) : topics.plus(id, topic));
    }

    synchronized void dropTopic(long topicId) {
        if (topics.containsKey(topicId)) {
            topics = topics.minus(topicId);
            droppedTopics++;
        }
    }

    void write(ByteBuf out) {
        new ArchiveChange(lineage, topics).write(out);
    }
}
