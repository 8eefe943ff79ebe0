package io.sluice.broker.group;

import io.sluice.broker.topic.OpenTopic;
import io.sluice.model.Queues;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One group's hold on this broker's queues of one topic. A queue changes hands by revoke, release, grant. */
final class Share {
    private record Ownership(Member.Assigned owner, long token, boolean revoked) {}

    private final String broker;
    private final LongSupplier tokens;
    private final NavigableMap<String, Member.Assigned> members = new TreeMap<>();
    private final Map<Integer, Ownership> owned = new HashMap<>();

    /** Who should have each queue; null leaves it to a member that assigns for itself. */
    private List<Member.@Nullable Assigned> wanted = List.of();

    Share(String broker, LongSupplier tokens) {
        this.broker = broker;
        this.tokens = tokens;
    }

    Collection<Member.Assigned> members() {
        return members.values();
    }

    /** Returns the member that had the same id, if any. Call {@link #rebalance} afterwards. */
    Member.@Nullable Assigned add(Member.Assigned member) {
        Member.Assigned replaced = members.put(member.id(), member);
        owned.values().removeIf(ownership -> ownership.owner().equals(replaced));
        return replaced;
    }

    /** Call {@link #rebalance} afterwards, if it returns true. */
    boolean remove(Member.Assigned member) {
        owned.values().removeIf(ownership -> ownership.owner().equals(member));
        return members.remove(member.id(), member);
    }

    void release(int queue, long token) {
        Ownership ownership = owned.get(queue);
        if (ownership != null && ownership.token() == token) {
            owned.remove(queue);
            settle(queue);
        }
    }

    /**
     * @param everyone the ids of the whole group, sorted
     * @param selfAssigning those among them that assign for themselves
     */
    void rebalance(OpenTopic topic, List<String> everyone, Collection<String> selfAssigning) {
        int first = 0;
        int total = 0;
        for (Map.Entry<String, Queues> placed : topic.topic().placement().entrySet()) {
            first = placed.getKey().equals(broker) ? total : first;
            total += topic.disabledBrokers().contains(placed.getKey())
                    ? 0
                    : placed.getValue().readable();
        }
        List<String> hashed = Assignment.byHashing(topic.id(), total, List.copyOf(members.keySet()));
        List<String> ruled = selfAssigning.isEmpty() ? hashed : Assignment.byAveraging(total, everyone);
        // The averaging rule also deals queues to members of other topics, who would never read them.
        wanted = IntStream.range(first, first + topic.queues().readable())
                .mapToObj(i -> selfAssigning.contains(ruled.get(i))
                        ? null
                        : members.getOrDefault(ruled.get(i), members.get(hashed.get(i))))
                .toList();
        List.copyOf(owned.keySet()).forEach(this::settle);
        IntStream.range(0, wanted.size()).forEach(this::settle);
    }

    private void settle(int queue) {
        Member.Assigned next = queue < wanted.size() ? wanted.get(queue) : null;
        Ownership now = owned.get(queue);
        if (now == null && next != null) {
            long token = tokens.getAsLong();
            owned.put(queue, new Ownership(next, token, false));
            next.onGrant(queue, token);
        } else if (now != null && !now.revoked() && !now.owner().equals(next)) {
            owned.put(queue, new Ownership(now.owner(), now.token(), true));
            now.owner().onRevoke(queue, now.token());
        }
    }
}
