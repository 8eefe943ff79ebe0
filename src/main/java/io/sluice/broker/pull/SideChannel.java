package io.sluice.broker.pull;

import io.sluice.broker.api.CallerContext;
import io.sluice.broker.api.PullClient;
import io.sluice.broker.group.GroupCoordinator;
import io.sluice.broker.group.MemberState;
import io.sluice.catalog.Group;
import io.sluice.model.Filter;
import io.sluice.store.format.QueueKey;
import io.vertx.core.Future;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds the member that a request on a side channel, such as RocketMQ's VIP channel, comes from. That client sends its
 * heartbeats and pulls on one connection, and asks for members and offsets on another, without saying who it is.
 */
final class SideChannel {
    private final CallerContext caller;
    private final PullClient client;
    private final GroupCoordinator members;
    /** By the group's id, what this connection's client said that it reads. */
    private final Map<Long, Map<String, Filter>> interests = new HashMap<>();

    SideChannel(CallerContext caller, PullClient client, GroupCoordinator members) {
        this.caller = caller;
        this.client = client;
        this.members = members;
    }

    /** As {@link #find}, but first asks the client if the members on its host differ in what they read. */
    Future<@Nullable PullMember> identify(Group group) {
        interests.remove(group.id());
        if (!differ(candidates(group))) {
            return Future.succeededFuture(find(group, null));
        }
        return client.askFilters(group.name()).map(filters -> {
            interests.put(group.id(), PullMember.withoutRetryTopics(filters));
            return find(group, null);
        });
    }

    /**
     * Null if it cannot be told. Of members that read the same, it is the one that last pulled the queue, or else any
     * that may read: they are all told the same.
     */
    @Nullable
    PullMember find(Group group, @Nullable QueueKey queue) {
        List<PullMember> candidates = candidates(group);
        Map<String, Filter> told = interests.get(group.id());
        boolean mustMatch = differ(candidates);
        return candidates.stream()
                .filter(member -> !mustMatch || member.interests().equals(told))
                .max(Comparator.<PullMember>comparingLong(member -> queue == null ? 0 : member.readAtMs(queue))
                        .thenComparing(member -> member.memberState() == MemberState.ACTIVE))
                .orElse(null);
    }

    private List<PullMember> candidates(Group group) {
        return members.selfAssigning(group).stream()
                .map(PullMember.class::cast)
                .filter(member -> member.mayOwn(caller))
                .toList();
    }

    private static boolean differ(List<PullMember> members) {
        return members.stream().map(PullMember::interests).distinct().count() > 1;
    }
}
