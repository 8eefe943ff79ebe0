package io.sluice.broker.group;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.LongSupplier;

/** Who holds this broker's queues of one topic, for one group. A queue changes hands by revoke, release, grant. */
final class QueueOwnership {
    private record Hold(long token, boolean revoked) {}

    private final LongSupplier tokens;
    /** In the order in which they joined, each with what it was last told. */
    private final Map<Member.Assigned, Optional<SubscriptionConfig>> members = new LinkedHashMap<>();

    private final Map<Integer, Map<Member.Assigned, Hold>> holders = new HashMap<>();
    private Map<Integer, List<Member.Assigned>> wanted = Map.of();

    QueueOwnership(LongSupplier tokens) {
        this.tokens = tokens;
    }

    Set<Member.Assigned> members() {
        return members.keySet();
    }

    Set<Member.Assigned> holdersOf(int queue) {
        return holders.getOrDefault(queue, Map.of()).keySet();
    }

    /** Call {@link #assign} afterwards. */
    void add(Member.Assigned member) {
        members.put(member, Optional.empty());
    }

    /** Call {@link #assign} afterwards, if it returns true. */
    boolean remove(Member.Assigned member) {
        holders.values().forEach(holds -> holds.remove(member));
        return members.remove(member) != null;
    }

    void configure(SubscriptionConfig config) {
        members.replaceAll((member, told) -> {
            if (!config.equals(told.orElse(null))) {
                member.onConfig(config);
            }
            return Optional.of(config);
        });
    }

    /** Takes who should have each queue, and returns for how many that has changed. */
    int assign(Map<Integer, List<Member.Assigned>> next) {
        Set<Integer> queues = new TreeSet<>(wanted.keySet());
        queues.addAll(next.keySet());
        long moved = queues.stream()
                .filter(queue -> !Objects.equals(wanted.get(queue), next.get(queue)))
                .count();
        wanted = next;
        queues.forEach(this::settle);
        return (int) moved;
    }

    /** Takes back every queue. Each is granted again, under a new token, by the next {@link #assign}. */
    void revokeAll() {
        assign(Map.of());
    }

    void release(int queue, long token) {
        if (holders.containsKey(queue) && holders.get(queue).values().removeIf(hold -> hold.token() == token)) {
            settle(queue);
        }
    }

    private void settle(int queue) {
        List<Member.Assigned> next = wanted.getOrDefault(queue, List.of());
        Set<Member.Assigned> staying = Set.copyOf(next);
        Map<Member.Assigned, Hold> holds = holders.computeIfAbsent(queue, first -> new HashMap<>());
        holds.replaceAll((member, hold) -> {
            if (hold.revoked() || staying.contains(member)) {
                return hold;
            }
            member.onRevoke(queue, hold.token());
            return new Hold(hold.token(), true);
        });
        if (holds.values().stream().anyMatch(Hold::revoked)) {
            return;
        }
        for (Member.Assigned member : next) {
            if (!holds.containsKey(member)) {
                long token = tokens.getAsLong();
                holds.put(member, new Hold(token, false));
                member.onGrant(queue, token);
            }
        }
    }
}
