package io.sluice.protocol.remoting;

import io.sluice.broker.Session;
import io.sluice.broker.group.MemberState;
import io.sluice.catalog.Group;
import io.sluice.model.Filter;
import io.sluice.store.format.QueueKey;
import io.sluice.wire.frame.Frame;
import io.vertx.core.Future;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds the member that a request on the VIP channel comes from. That client sends its heartbeats and pulls on one
 * connection, and asks for members and offsets on another, without saying who it is.
 */
final class VipChannel {
    private final Session session;
    private final RunningInfos infos;
    /** By the group's id, what this connection's client said that it reads. */
    private final Map<Long, Map<String, Filter>> interests = new HashMap<>();

    VipChannel(Session session, RunningInfos infos) {
        this.session = session;
        this.infos = infos;
    }

    /** As {@link #find}, but first asks the client if the members on its host differ in what they read. */
    Future<@Nullable RemotingMember> identify(Group group, Frame request) {
        interests.remove(group.id());
        if (!differ(candidates(group))) {
            return Future.succeededFuture(find(group, null));
        }
        return infos.ask(request, group.name()).map(info -> {
            interests.put(
                    group.id(),
                    RemotingMember.interestsOf(RemotingMember.subscriptions(info.subscriptions(), Map.of(), 0)));
            return find(group, null);
        });
    }

    /**
     * Null if it cannot be told. Of members that read the same, it is the one that last pulled the queue, or else any
     * that may read: they are all told the same.
     */
    @Nullable
    RemotingMember find(Group group, @Nullable QueueKey queue) {
        List<RemotingMember> candidates = candidates(group);
        Map<String, Filter> told = interests.get(group.id());
        boolean mustMatch = differ(candidates);
        return candidates.stream()
                .filter(member -> !mustMatch || member.interests().equals(told))
                .max(Comparator.<RemotingMember>comparingLong(member -> queue == null ? 0 : member.readAtMs(queue))
                        .thenComparing(member -> member.standing() == MemberState.ACTIVE))
                .orElse(null);
    }

    private List<RemotingMember> candidates(Group group) {
        return session.members().selfAssigning(group).stream()
                .map(RemotingMember.class::cast)
                .filter(member -> member.mayOwn(session.connection()))
                .toList();
    }

    private static boolean differ(List<RemotingMember> members) {
        return members.stream().map(RemotingMember::interests).distinct().count() > 1;
    }
}
