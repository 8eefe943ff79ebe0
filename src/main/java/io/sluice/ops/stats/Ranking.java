package io.sluice.ops.stats;

import io.sluice.broker.operate.SortKeys;
import io.sluice.broker.operate.SortKeys.SortKey;
import io.sluice.catalog.Group;
import io.sluice.catalog.Topic;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** The brokers' {@link SortKeys} added up, to sort topics or groups by. */
public final class Ranking {
    private record Share(long topicId, long groupId) {}

    private final Set<String> answered;
    private final Map<Long, Double> topics = new HashMap<>();
    private final Map<Long, Double> groups = new HashMap<>();

    Ranking(Map<String, SortKeys> byBroker) {
        answered = Set.copyOf(byBroker.keySet());
        Map<Share, Double> shares = new HashMap<>();
        for (SortKeys ofBroker : byBroker.values()) {
            for (SortKey key : ofBroker.keys()) {
                shares.merge(new Share(key.topicId(), key.groupId()), key.value(), Double::sum);
            }
        }
        shares.forEach((share, value) -> {
            topics.merge(share.topicId(), value, Math::max);
            groups.merge(share.groupId(), value, Double::sum);
        });
    }

    /** Its own value or its heaviest group's. A topic for which no broker answered comes after the idle ones. */
    public double of(Topic topic) {
        boolean measured = topic.origin() != Topic.Origin.SYSTEM
                && !Collections.disjoint(answered, topic.placement().keySet());
        return measured ? topics.getOrDefault(topic.id(), 0.0) : -1;
    }

    /** Over all its topics. */
    public double of(Group group) {
        return groups.getOrDefault(group.id(), 0.0);
    }
}
