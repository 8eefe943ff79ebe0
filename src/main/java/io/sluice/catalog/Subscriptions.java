package io.sluice.catalog;

import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.pcollections.PSortedMap;
import org.pcollections.TreePMap;

/** All subscriptions, by topic and by group. Immutable. */
public final class Subscriptions {
    static final Subscriptions NONE = new Subscriptions(TreePMap.empty(), TreePMap.empty());

    private record Key(long first, long second) implements Comparable<Key> {
        @Override
        public int compareTo(Key other) {
            return first != other.first ? Long.compare(first, other.first) : Long.compare(second, other.second);
        }
    }

    private final PSortedMap<Key, Subscription> byTopic;
    private final PSortedMap<Key, Subscription> byGroup;

    private Subscriptions(PSortedMap<Key, Subscription> byTopic, PSortedMap<Key, Subscription> byGroup) {
        this.byTopic = byTopic;
        this.byGroup = byGroup;
    }

    public @Nullable Subscription find(long groupId, long topicId) {
        return byGroup.get(new Key(groupId, topicId));
    }

    public Collection<Subscription> to(long topicId) {
        return under(topicId, byTopic);
    }

    public Collection<Subscription> of(long groupId) {
        return under(groupId, byGroup);
    }

    public Stream<Subscription> all() {
        return byTopic.values().stream();
    }

    public int size() {
        return byTopic.size();
    }

    Subscriptions plus(List<Subscription> records) {
        Subscriptions result = this;
        for (Subscription each : records) {
            result = new Subscriptions(
                    result.byTopic.plus(new Key(each.topicId(), each.groupId()), each),
                    result.byGroup.plus(new Key(each.groupId(), each.topicId()), each));
        }
        return result;
    }

    Subscriptions minus(Collection<Subscription> records) {
        Subscriptions result = this;
        for (Subscription each : records) {
            result = new Subscriptions(
                    result.byTopic.minus(new Key(each.topicId(), each.groupId())),
                    result.byGroup.minus(new Key(each.groupId(), each.topicId())));
        }
        return result;
    }

    private static Collection<Subscription> under(long id, PSortedMap<Key, Subscription> map) {
        return map.subMap(new Key(id, 0), new Key(id + 1, 0)).values();
    }
}
