package io.sluice.broker.group;

import io.sluice.broker.api.Client;
import io.sluice.catalog.Group;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A group's members on one broker.
 *
 * @param version of the assignment, as in {@link Rebalanced}; 0 if none is remembered
 * @param rebalances newest first
 */
public record Presence(long version, List<Seen> members, List<Rebalanced> rebalances) {
    private static final int MAX_REBALANCES = 50;

    public enum Kind {
        SLUICE,
        ROCKETMQ,
        GRPC,
        HTTP,
        PROXY
    }

    /**
     * A member. A Sluice consumer of several topics is one for each.
     *
     * @param name null if it has none that outlives it
     * @param subscriptions filters, by topic
     */
    public record Seen(
            String id,
            @Nullable String name,
            Kind kind,
            @Nullable String address,
            MemberState standing,
            Map<String, String> subscriptions) {}

    public static Presence of(Group group, GroupCoordinator members) {
        List<Rebalanced> rebalances = members.rebalances(group, MAX_REBALANCES);
        GroupMembership membership = members.inspect(group, GroupState::membership);
        return new Presence(
                rebalances.isEmpty() ? 0 : rebalances.get(0).version(),
                membership.clients().stream()
                        .map(member -> seen(member, membership))
                        .toList(),
                rebalances);
    }

    private static Seen seen(Member member, GroupMembership membership) {
        InetSocketAddress from = member.address();
        Map<String, String> subscriptions = new TreeMap<>();
        membership.wants(member).forEach((topic, filter) -> subscriptions.put(topic, filter.toString()));
        Kind kind = member instanceof Member.Assigned assigned ? assigned.kind() : Kind.ROCKETMQ;
        return new Seen(
                member.id(),
                member instanceof Member.Assigned assigned ? assigned.name() : null,
                from == null ? Kind.PROXY : kind,
                from == null ? null : Client.addressOf(from).toString(),
                membership.stateOf(member),
                subscriptions);
    }
}
