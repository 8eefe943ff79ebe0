package io.sluice.catalog;

import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.pcollections.PSortedMap;
import org.pcollections.TreePMap;

/** All subscriptions, by topic and then by group. Immutable. */
public final class Subscriptions {
    static final Subscriptions NONE = new Subscriptions(TreePMap.empty(), 0);

    private final PSortedMap<Long, PSortedMap<Long, Subscription>> byTopic;
    private final int size;

    private Subscriptions(PSortedMap<Long, PSortedMap<Long, Subscription>> byTopic, int size) {
        this.byTopic = byTopic;
        this.size = size;
    }

    public @Nullable Subscription find(long groupId, long topicId) {
        return byGroup(topicId).get(groupId);
    }

    public Collection<Subscription> to(long topicId) {
        return byGroup(topicId).values();
    }

    public Stream<Subscription> all() {
        return byTopic.values().stream().flatMap(groups -> groups.values().stream());
    }

    public int size() {
        return size;
    }

    Subscriptions plus(List<Subscription> records) {
        Subscriptions result = this;
        for (Subscription record : records) {
            result = result.with(
                    record.topicId(), result.byGroup(record.topicId()).plus(record.groupId(), record));
        }
        return result;
    }

    Subscriptions minusTopic(long topicId) {
        return new Subscriptions(byTopic.minus(topicId), size - byGroup(topicId).size());
    }

    private Subscriptions with(long topicId, PSortedMap<Long, Subscription> groups) {
        return new Subscriptions(
                byTopic.plus(topicId, groups),
                size + groups.size() - byGroup(topicId).size());
    }

    private PSortedMap<Long, Subscription> byGroup(long topicId) {
        return byTopic.getOrDefault(topicId, TreePMap.empty());
    }
}
