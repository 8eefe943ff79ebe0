package io.sluice.broker.pull;

import io.sluice.broker.api.CallerContext;
import io.sluice.broker.api.HeapBudget;
import io.sluice.broker.api.LeaseService;
import io.sluice.broker.api.MemberService;
import io.sluice.broker.api.PullClient;
import io.sluice.broker.delivery.ConsumerServices;
import io.sluice.broker.group.AssignmentStrategies;
import io.sluice.broker.group.MemberState;
import io.sluice.broker.topic.OpenTopic;
import io.sluice.broker.topic.Topics;
import io.sluice.catalog.Group;
import io.sluice.catalog.GroupSettings;
import io.sluice.catalog.GroupTopics;
import io.sluice.catalog.Membership;
import io.sluice.model.ErrorCode;
import io.sluice.model.Filter;
import io.sluice.model.SluiceException;
import io.sluice.model.TopicRoute;
import io.sluice.store.format.QueueKey;
import io.vertx.core.Future;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The groups of one self-assigning client. One connection carries them all. */
public final class PullMembers implements MemberService {
    private final CallerContext caller;
    private final PullClient client;
    private final Topics topics;
    private final ConsumerServices services;
    private final HeapBudget.Account heap;
    private final LeaseService leases;
    private final CommitGuard commits;
    private final @Nullable SideChannel side;
    private final Map<String, PullMember> byGroup = new HashMap<>();

    public PullMembers(
            CallerContext caller,
            PullClient client,
            Topics topics,
            ConsumerServices services,
            HeapBudget.Account heap,
            LeaseService leases) {
        this.heap = heap;
        this.caller = caller;
        this.client = client;
        this.topics = topics;
        this.services = services;
        this.leases = leases;
        this.commits = new CommitGuard(new StaleOffsets(heap), new ResetOffsets(services));
        this.side = client.isSideChannel() ? new SideChannel(caller, client, services.members()) : null;
        caller.closed().onComplete(done -> leaveAllBut(List.of()));
    }

    @Override
    public Future<?> heartbeat(String clientId, List<Membership> groups) {
        leaveAllBut(groups);
        return caller.holdUntil(Future.join(groups.stream()
                .map(told -> services.groups()
                        .findOrCreate(
                                told.group(),
                                told.isBroadcast() ? GroupSettings.Mode.BROADCAST : GroupSettings.Mode.CLUSTER,
                                () -> caller.causedBy("client " + clientId))
                        .map(group -> join(group, clientId, told)))
                .toList()));
    }

    @Override
    public Future<?> leave(String group) {
        PullMember member = byGroup.remove(group);
        return member == null ? Future.succeededFuture() : leave(member);
    }

    @Override
    public boolean isMember(String group) {
        return find(group) != null;
    }

    @Override
    public void checkMayRead(String name) {
        Group group = services.groups().get(name);
        stateIn(group).check(group);
    }

    @Override
    public Future<List<String>> memberIds(String name) {
        Group group = services.groups().find(name);
        if (group == null) {
            return Future.succeededFuture(List.of());
        }
        Future<@Nullable PullMember> asker =
                side == null || isMember(name) ? Future.succeededFuture(find(name)) : side.identify(group);
        return asker.map(member -> services.members().ids(group, member));
    }

    /**
     * In a shared group, brokers that are offline are included, because a client forgets to acknowledge what it had
     * from one that it has lost. Retries then come with their own topic.
     */
    @Override
    public List<BrokerQueue> assignment(String name, String topic, String clientId) {
        TopicRoute route = topics.route(topic);
        Group group = services.groups().get(name);
        if (group.mode() == GroupSettings.Mode.SHARED) {
            return route.brokers().stream()
                    .filter(broker -> broker.queues().readable() > 0 && !GroupTopics.isRetryTopic(route.id()))
                    .map(broker -> new BrokerQueue(topic, broker.broker(), BrokerQueue.ANY))
                    .toList();
        }
        List<String> ids = services.members().ids(group, find(group, null));
        if (!ids.contains(clientId)) {
            if (stateIn(group) != MemberState.ACTIVE) {
                return List.of();
            }
            throw ErrorCode.NOT_OWNER.exception("This client's heartbeat has yet to make it a member here.");
        }
        List<BrokerQueue> queues = route.brokers().stream()
                .filter(broker -> broker.master() != null)
                .flatMap(broker -> IntStream.range(0, broker.queues().readable())
                        .mapToObj(queue -> new BrokerQueue(topic, broker.broker(), queue)))
                .toList();
        List<String> owners = AssignmentStrategies.byAveraging(queues.size(), ids);
        return IntStream.range(0, queues.size())
                .filter(at -> owners.get(at).equals(clientId))
                .mapToObj(queues::get)
                .toList();
    }

    @Override
    public Future<List<BrokerQueue>> lock(String name, String clientId, List<BrokerQueue> asked) {
        Map<QueueKey, BrokerQueue> queues = known(asked);
        return groupFor(name, clientId)
                .compose(group -> stateIn(group) == MemberState.ACTIVE
                        ? services.offsets().lock(group, clientId, List.copyOf(queues.keySet()))
                        : Future.succeededFuture(List.<QueueKey>of()))
                .map(held -> held.stream().map(queues::get).toList());
    }

    @Override
    public Future<?> unlock(String name, String clientId, List<BrokerQueue> asked) {
        List<QueueKey> queues = List.copyOf(known(asked).keySet());
        return groupFor(name, clientId).compose(group -> services.offsets().unlock(group, clientId, queues));
    }

    /** The member that a request about the queue comes from, be it on that member's side channel. */
    @Nullable
    PullMember find(Group group, @Nullable QueueKey queue) {
        PullMember own = find(group.name());
        return own != null || side == null ? own : side.find(group, queue);
    }

    @Nullable
    PullMember find(String group) {
        PullMember member = byGroup.get(group);
        return member == null || member.hasEnded() ? null : member;
    }

    /** Of the connection on which the client pulls. */
    CommitGuard commitsOf(@Nullable PullMember member) {
        return member == null ? commits : member.commits();
    }

    /** Whether this client may read for the group, be it a member or not. */
    MemberState stateIn(Group group) {
        PullMember member = find(group, null);
        return member != null ? member.memberState() : services.members().stateOf(group, "", caller.address());
    }

    private Future<Group> groupFor(String name, String clientId) {
        return caller.holdUntil(services.groups().findOrCreate(name, () -> caller.causedBy("client " + clientId)));
    }

    /** A queue that does not exist is left out, so that it does not cost the client its other locks. */
    private Map<QueueKey, BrokerQueue> known(List<BrokerQueue> asked) {
        Map<QueueKey, BrokerQueue> queues = new LinkedHashMap<>();
        for (BrokerQueue queue : asked) {
            OpenTopic topic = topics.find(queue.topic());
            if (topic != null
                    && queue.queue() >= 0
                    && queue.queue() < topic.queues().count()) {
                queues.put(topic.queue(queue.queue()), queue);
            }
        }
        return queues;
    }

    /** A heartbeat lists all of a client's groups, so it also makes up for a request to leave that was lost. */
    private void leaveAllBut(List<Membership> groups) {
        Set<String> gone = new HashSet<>(byGroup.keySet());
        groups.forEach(told -> gone.remove(told.group()));
        gone.forEach(this::leave);
    }

    private PullMember join(Group group, String clientId, Membership told) {
        PullMember known = find(group.name());
        if (known != null && known.id().equals(clientId)) {
            told.filters().forEach((name, filter) -> {
                Filter was = known.interests().getOrDefault(name, filter);
                OpenTopic topic = was.covers(filter) || known.readsAlone() ? null : topics.find(name);
                if (topic != null
                        && !services.members().selectors(group, topic.id()).isEmpty()) {
                    known.forgetPlacesIn(topic.id());
                }
            });
            if (known.update(told, services.fetcher().nowMs())) {
                services.members().update(group, known);
            }
            return known;
        }
        PullMember member = new PullMember(
                clientId, group, caller, client, heap, commits, new PulledRetries(group, caller, services, leases));
        member.update(told, services.fetcher().nowMs());
        try {
            services.members().join(group, member);
        } catch (SluiceException refusal) {
            member.close();
            throw refusal;
        }
        PullMember replaced = byGroup.put(group.name(), member);
        if (replaced != null) {
            leave(replaced);
        }
        return member;
    }

    /** A consumer sends its last offsets one-way just before it goes. The others must not start without them. */
    private Future<?> leave(PullMember member) {
        member.close();
        return services.offsets().settled().andThen(done -> services.members().leave(member.group(), member, "left"));
    }
}
