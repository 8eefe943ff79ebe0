package io.sluice.broker.group;

import io.sluice.model.Filter;
import io.sluice.store.state.Reader;
import java.util.Map;

/** What some members of a group take from a topic's queues: the messages that pass one filter. */
public record Selector(String topic, Filter filter) {
    static Selector of(Reader filterReader) {
        String[] parts =
                filterReader.member().substring(Reader.FILTER_PREFIX.length()).split(" ", 2);
        return new Selector(parts[0], Filter.parse(parts[1]));
    }

    /** Under which its offsets are kept, beside the group's. */
    Reader readerIn(Reader group) {
        return new Reader(group.groupId(), group.topicId(), Reader.FILTER_PREFIX + topic + " " + filter);
    }

    /** Whether a member with these filters, by topic, is sure to get all that this selects. */
    public boolean isCoveredBy(Map<String, Filter> interests) {
        return GroupMembership.covers(interests.get(topic), filter);
    }
}
