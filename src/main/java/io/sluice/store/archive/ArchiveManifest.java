package io.sluice.store.archive;

import io.sluice.store.format.ObjectName;
import io.sluice.store.state.ArchivedTopic;
import java.util.Map;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * What a master tells its replicas to have in their folders.
 *
 * @param topics by id
 * @param added the one object by which it differs from the manifest before it, if that is all
 * @param copies whether they copy what they lack, which they do not if the store is shared
 * @param deletes whether they delete what it does not list. They do not until the master's state is committed.
 */
public record ArchiveManifest(
        Map<Long, ArchivedTopic> topics, @Nullable ObjectName added, boolean copies, boolean deletes) {
    public boolean lists(ObjectName name) {
        return topics.getOrDefault(name.topicId(), ArchivedTopic.NONE).has(name);
    }

    /** Each topic's are in order. */
    public Iterable<ObjectName> names() {
        return () -> topics.entrySet().stream()
                .flatMap(topic -> LongStream.range(
                                topic.getValue().first(), topic.getValue().next())
                        .mapToObj(number -> topic.getValue().nameOf(topic.getKey(), number)))
                .iterator();
    }
}
