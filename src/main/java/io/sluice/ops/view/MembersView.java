package io.sluice.ops.view;

import io.sluice.broker.group.MemberState;
import io.sluice.broker.group.Presence;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A group's members, as its brokers see them.
 *
 * @param assignments by broker, the version of its assignment
 */
public record MembersView(List<Member> members, Map<String, Long> assignments, List<BrokerError> unreachable) {
    /**
     * All the connections that have one id and one standing.
     *
     * @param subscriptions filters, by topic
     */
    public record Member(
            String id,
            @Nullable String name,
            Presence.Kind kind,
            MemberState standing,
            Map<String, String> subscriptions,
            List<Link> connections) {}

    /** {@code address} is null for the proxy. */
    public record Link(String broker, @Nullable String address) {}
}
