package io.sluice.broker.group;

import io.sluice.catalog.Group;
import io.sluice.catalog.GroupSettings;
import io.sluice.store.Store;
import io.sluice.store.format.QueueKey;
import io.sluice.store.state.OffsetRange;
import io.sluice.store.state.Reader;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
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

    private @Nullable Long slowestMember(Reader group, int queue) {
        return store.broadcast().membersOf(group.groupId(), group.topicId()).stream()
                .map(member -> store.broadcast().offsets(member).get(queue))
                .filter(Objects::nonNull)
                .min(Comparator.naturalOrder())
                .orElse(null);
    }
}
