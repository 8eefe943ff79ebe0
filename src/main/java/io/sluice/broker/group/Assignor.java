package io.sluice.broker.group;

import io.sluice.broker.topic.OpenTopic;
import io.sluice.model.Filter;
import io.sluice.model.Queues;
import io.sluice.wire.Consumption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Decides which assigned members should have each of this broker's queues of a topic.
 *
 * @param isLive whether a broker is in the routes
 */
record Assignor(OpenTopic topic, Predicate<String> isLive) {
    /** Where this broker's queues lie among all that are counted. */
    private record Span(int first, int total) {}

    static Map<Integer, List<Member.Assigned>> toEveryone(OpenTopic topic, List<Member.Assigned> members) {
        return IntStream.range(0, topic.queues().readable())
                .boxed()
                .collect(Collectors.toMap(queue -> queue, queue -> members));
    }

    static Map<Integer, List<Member.Assigned>> toPool(OpenTopic topic, Member.Assigned pool) {
        Map<Integer, List<Member.Assigned>> wanted = new HashMap<>(toEveryone(topic, List.of(pool)));
        wanted.put(Consumption.RETRY_QUEUE, List.of(pool));
        return wanted;
    }

    /** One owner for each queue that no self-assigning member will read in full, and one for the retries. */
    Map<Integer, List<Member.Assigned>> share(List<Member.Assigned> members, GroupMembership membership) {
        Map<String, Member.Assigned> byId = new TreeMap<>();
        for (Member.Assigned member : members) {
            String id = member.id();
            for (int twin = 2; byId.putIfAbsent(id, member) != null; twin++) {
                id = member.id() + "#" + twin;
            }
        }
        List<String> ids = List.copyOf(byId.keySet());
        // Hashing counts brokers that are offline too, so that one's restart moves nothing on the others.
        Span all = span(broker -> true);
        List<String> owners = new ArrayList<>(here(AssignmentStrategies.byHashing(topic.id(), all.total(), ids), all));
        Set<Integer> leftToOthers = followAveraging(owners, byId.keySet(), membership);

        Map<Integer, List<Member.Assigned>> wanted = new HashMap<>();
        IntStream.range(0, owners.size())
                .filter(queue -> !leftToOthers.contains(queue))
                .forEach(queue -> wanted.put(queue, List.of(Objects.requireNonNull(byId.get(owners.get(queue))))));
        if (!owners.isEmpty()) {
            String retrier = AssignmentStrategies.byHashing(
                            topic.id() + topic.broker().name().hashCode(), 1, ids)
                    .get(0);
            wanted.put(Consumption.RETRY_QUEUE, List.of(Objects.requireNonNull(byId.get(retrier))));
        }
        return wanted;
    }

    /** Changes the owners to those that RocketMQ's clients expect, and returns the queues that they take themselves. */
    private Set<Integer> followAveraging(List<String> owners, Set<String> assigned, GroupMembership membership) {
        Span routed = span(isLive);
        Filter needed = Filter.union(membership.filtersOf(topic));
        Set<Integer> taken = new HashSet<>();
        for (GroupMembership.Cohort cohort : membership.cohortsOf(topic.name())) {
            List<String> ruled = here(AssignmentStrategies.byAveraging(routed.total(), cohort.told()), routed);
            boolean readsAll = GroupMembership.covers(cohort.interests().get(topic.name()), needed);
            for (int queue = 0; queue < ruled.size(); queue++) {
                if (readsAll && cohort.ids().contains(ruled.get(queue))) {
                    taken.add(queue);
                } else if (assigned.contains(ruled.get(queue))) {
                    owners.set(queue, ruled.get(queue));
                }
            }
        }
        return taken;
    }

    private List<String> here(List<String> owners, Span span) {
        return owners.subList(span.first(), span.first() + topic.queues().readable());
    }

    private Span span(Predicate<String> counts) {
        int first = 0;
        int total = 0;
        for (Map.Entry<String, Queues> placed : topic.topic().placement().entrySet()) {
            String broker = placed.getKey();
            if (broker.equals(topic.broker().name())) {
                first = total;
                total += topic.queues().readable();
            } else if (counts.test(broker) && !topic.disabledBrokers().contains(broker)) {
                total += placed.getValue().readable();
            }
        }
        return new Span(first, total);
    }
}
