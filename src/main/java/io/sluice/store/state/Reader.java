package io.sluice.store.state;

import io.netty.buffer.ByteBuf;
import io.sluice.store.format.QueueKey;
import io.sluice.wire.Bytes;
import java.util.Comparator;

/**
 * The owner of a set of offsets in a topic: a group, one broadcast member, or the members that share a filter.
 *
 * @param member its stable name; empty for the group as a whole
 */
public record Reader(long groupId, long topicId, String member) implements Comparable<Reader> {
    /** Begins the name of a filter's offsets, and of no member's. */
    public static final String FILTER_PREFIX = "\0";

    private static final Comparator<Reader> ORDER = Comparator.comparingLong(Reader::groupId)
            .thenComparingLong(Reader::topicId)
            .thenComparing(Reader::member);

    public static Reader group(long groupId, long topicId) {
        return new Reader(groupId, topicId, "");
    }

    static Reader read(ByteBuf in) {
        return new Reader(Bytes.readVarlong(in), Bytes.readVarlong(in), Bytes.readText(in));
    }

    public boolean isGroup() {
        return member.isEmpty();
    }

    public boolean isFilter() {
        return member.startsWith(FILTER_PREFIX);
    }

    /** The key of the whole group's offset in a queue. */
    public GroupQueue in(int queue) {
        return new GroupQueue(groupId, new QueueKey(topicId, queue));
    }

    @Override
    public int compareTo(Reader other) {
        return ORDER.compare(this, other);
    }

    void write(ByteBuf out) {
        Tables.writeNumbers(out, groupId, topicId);
        Bytes.writeText(out, member);
    }
}
