package io.sluice.catalog;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.sluice.model.StartAt;
import io.sluice.model.SubscriptionSettings;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Says that a group reads a topic, whether or not any member is running. It goes when the topic does.
 *
 * @param startMs as in {@link StartAt}; null if the group's clients choose where they start
 * @param startedByOperator whether an operator gave {@code startMs}, and not the group's first member
 * @param firstQueues how many queues the topic had on each broker when the group came. It reads any other from its
 *     beginning.
 * @param pausedQueues by broker
 */
public record Subscription(
        long groupId,
        long topicId,
        long version,
        long createdAtMs,
        @Nullable Long startMs,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean startedByOperator,
        Map<String, Integer> firstQueues,
        SubscriptionSettings settings,
        Map<String, Set<Integer>> pausedQueues) {

    public static Subscription begin(long groupId, Topic topic, long version, long nowMs, @Nullable Long startMs) {
        Map<String, Integer> counts = new TreeMap<>();
        topic.placement().forEach((broker, queues) -> counts.put(broker, queues.count()));
        return new Subscription(
                groupId,
                topic.id(),
                version,
                nowMs,
                startMs,
                false,
                Collections.unmodifiableMap(counts),
                SubscriptionSettings.NONE,
                Map.of());
    }

    public int firstQueuesOn(String broker) {
        return firstQueues.getOrDefault(broker, 0);
    }

    public Set<Integer> pausedOn(String broker) {
        return pausedQueues.getOrDefault(broker, Set.of());
    }

    public Subscription with(long newVersion, SubscriptionSettings newSettings, Map<String, Set<Integer>> paused) {
        return new Subscription(
                groupId,
                topicId,
                newVersion,
                createdAtMs,
                startMs,
                startedByOperator,
                firstQueues,
                newSettings,
                paused);
    }

    /** Marks the start, if there is one, as an operator's. */
    public Subscription byOperator() {
        return new Subscription(
                groupId, topicId, version, createdAtMs, startMs, startMs != null, firstQueues, settings, pausedQueues);
    }
}
