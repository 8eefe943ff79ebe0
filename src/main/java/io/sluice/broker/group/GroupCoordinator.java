package io.sluice.broker.group;

import io.sluice.broker.api.HeapBudget;
import io.sluice.broker.topic.OpenTopic;
import io.sluice.broker.topic.OpenTopics;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.Change;
import io.sluice.catalog.Group;
import io.sluice.catalog.Subscription;
import io.sluice.catalog.journal.CatalogStore;
import io.sluice.cluster.Serving;
import io.sluice.heap.HeapLimit;
import io.sluice.model.ErrorCode;
import io.sluice.model.Names;
import io.sluice.model.SluiceException;
import io.sluice.model.Text;
import io.sluice.store.format.QueueKey;
import io.sluice.store.state.GroupQueue;
import io.sluice.store.state.Reader;
import java.net.InetSocketAddress;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The members of every group, as this broker sees them. None of it is durable: members join again when they reconnect.
 * One lock guards it, which no send takes, nor any fetch by members that own queues and agree about tags.
 */
public final class GroupCoordinator implements OpenTopics.Listener, CatalogStore.Follower, Serving.Listener {
    /** Of all groups together. */
    private static final int MAX_REMEMBERED_REBALANCES = 10_000;

    private final OpenTopics topics;
    private final InstantSource clock;
    private final int maxMembers;
    private final GroupSelectors selectors;

    /** For a queue that a consumer is granted or pulls from, a subscription, or a pull that waits. */
    private final HeapBudget budget = new HeapBudget("consumer", HeapLimit.GROUP_QUEUES);

    private final Map<Long, GroupState> states = new HashMap<>();
    private final Deque<Rebalanced> history = new ArrayDeque<>();
    private final Set<GroupQueue> withheld = ConcurrentHashMap.newKeySet();
    private Catalog catalog;
    private Predicate<String> isLive = broker -> true;
    private long lastToken;
    private long lastVersion;

    /** {@code stored} has the readers that the log keeps offsets for by name. */
    public GroupCoordinator(
            OpenTopics topics, Catalog catalog, Set<Reader> stored, InstantSource clock, int maxMembers) {
        this.selectors = new GroupSelectors(stored);
        this.maxMembers = maxMembers;
        this.topics = topics;
        this.clock = clock;
        this.catalog = catalog;
    }

    /** RocketMQ's clients divide only the queues of live brokers, and members that share with them must do the same. */
    public synchronized void watch(Serving serving) {
        isLive = broker -> serving.findBroker(broker) != null || serving.findStandIn(broker) != null;
        serving.listen(this);
    }

    /** One that may not read now is a member all the same, and is given queues when it may. */
    public synchronized void join(Group group, Member member) {
        Names.checkClientId(member.id());
        if (member instanceof Member.Assigned assigned && topics.find(assigned.topicId()) == null) {
            throw topicGone();
        }
        GroupState state = enter(group);
        if (state.members().count() >= maxMembers) {
            throw ErrorCode.LIMIT_REACHED.exception(
                    "The group '%s' has its limit of %s members.".formatted(group.name(), maxMembers));
        }
        state.add(member, () -> ++lastToken);
        try {
            state.account(budget);
        } catch (SluiceException noRoom) {
            state.remove(member);
            states.computeIfPresent(group.id(), (id, same) -> same.isUnused() ? null : same);
            throw noRoom;
        }
        changed(state, member, "joined");
    }

    /**
     * The member's last commits must be done, because the next owners start from them. {@code how} follows the
     * member's id in the cause of the rebalance.
     */
    public synchronized void leave(Group group, Member member, String how) {
        GroupState state = states.get(group.id());
        if (state != null && state.remove(member)) {
            changed(state, member, how);
        }
    }

    /** For a member that has begun to {@linkplain Member.Assigned#isDraining drain}. */
    public synchronized void onDraining(Group group, Member.Assigned member) {
        GroupState state = states.get(group.id());
        if (state != null) {
            changed(state, member, "is leaving");
        }
    }

    /** The member now asks for other topics or tags. */
    public synchronized void update(Group group, Member.SelfAssigning member) {
        GroupState state = states.get(group.id());
        if (state != null) {
            state.updateMembership(true);
            changed(state, member, "changed its subscriptions");
        }
    }

    /** Gives back a queue that was revoked. As with {@link #leave}, its last commit must be done. */
    public synchronized void release(Group group, long topicId, int queue, long token) {
        GroupState state = states.get(group.id());
        if (state != null) {
            state.release(topicId, queue, token);
        }
    }

    /** By the group's record alone, which cannot tell who stands by. The arguments are as in {@link Member}. */
    public MemberState stateOf(Group group, String id, @Nullable InetSocketAddress address) {
        return MemberState.of(group, id, address, clock.millis());
    }

    /** Throws unless it is a member that may read now. */
    public synchronized void checkActive(Group group, Member member) {
        GroupMembership membership = inspect(group, GroupState::membership);
        if (!membership.members().contains(member)) {
            throw ErrorCode.NOT_OWNER.exception("The subscription has ended.");
        }
        membership.stateOf(member).check(group);
    }

    public synchronized List<Member.SelfAssigning> selfAssigning(Group group) {
        return inspect(group, state -> List.copyOf(state.selfAssigning()));
    }

    /** Those among whom a self-assigning member is to divide its topics. */
    public synchronized List<String> ids(Group group, Member.@Nullable SelfAssigning asker) {
        GroupState state = states.get(group.id());
        return state == null ? List.of() : state.membership().idsFor(asker);
    }

    /** What the group's members select in the topic, absent ones too; empty while they agree. It takes no lock. */
    public Set<Selector> selectors(Group group, long topicId) {
        return selectors.of(Reader.group(group.id(), topicId));
    }

    /** The earliest of {@link Member.SelfAssigning#subscribedAtMs}. */
    public synchronized long subscribedAtMs(Group group, String topic) {
        return inspect(
                group,
                state -> state.selfAssigning().stream()
                        .mapToLong(member -> member.subscribedAtMs(topic))
                        .min()
                        .orElse(Long.MAX_VALUE));
    }

    /** Gives queues to members whose eviction is over. Call it every so often. */
    public synchronized void readmit() {
        for (GroupState state : List.copyOf(states.values())) {
            Group group = state.group();
            if (!group.orders().evictedUntilMs().isEmpty()
                    && state.membership().members().stream()
                            .anyMatch(member -> state.membership().stateOf(member) == MemberState.EVICTED
                                    && stateOf(group, member.id(), member.address()) != MemberState.EVICTED)) {
                rebalance(state, state.topicIds(), "an eviction ended", true);
            }
        }
    }

    @Override
    public synchronized void onChange(Catalog after, Change change) {
        Catalog before = catalog;
        catalog = after;
        for (long groupId : change.deletedGroups()) {
            GroupState state = states.remove(groupId);
            if (state != null) {
                state.close(groupGone(state.group()), budget);
            }
        }
        for (Group group : change.groups()) {
            group.unsubscribedAfter(before.index())
                    .forEach(topicId -> selectors.drop(Reader.group(group.id(), topicId)));
            GroupState state = states.get(group.id());
            if (state != null) {
                follow(state, group, before.index(), change.audit().summary());
            }
        }
        for (Subscription subscription : change.subscriptions()) {
            GroupState state = states.get(subscription.groupId());
            if (state != null) {
                rebalance(state, Set.of(subscription.topicId()), change.audit().summary(), false);
            }
        }
    }

    @Override
    public synchronized void onOpen(OpenTopic topic) {
        for (GroupState state : List.copyOf(states.values())) {
            if (state.topicIds().contains(topic.id()) || state.membership().isWanted(topic.name())) {
                rebalance(state, Set.of(topic.id()), "the topic '" + topic.name() + "' changed", false);
            }
        }
    }

    @Override
    public synchronized void onClose(OpenTopic topic) {
        for (GroupState state : List.copyOf(states.values())) {
            if (state.end(topic.id(), topicGone())) {
                rebalance(state, Set.of(), "the topic '" + topic.name() + "' left the broker", true);
            }
        }
    }

    @Override
    public void onTopicChanged(String topic) {
        // What matters of a topic comes through onOpen.
    }

    @Override
    public synchronized void onBrokersChanged() {
        for (GroupState state : List.copyOf(states.values())) {
            if (!state.selfAssigning().isEmpty() && !state.topicIds().isEmpty()) {
                rebalance(state, Set.of(), "a broker came or went", false);
            }
        }
    }

    /** Whether the group's offset in the queue is being reset. It takes no lock. */
    public boolean isWithheld(Group group, QueueKey queue) {
        return !withheld.isEmpty() && withheld.contains(new GroupQueue(group.id(), queue));
    }

    /** Revokes the queues, and grants them to nobody until {@link #restore}. */
    synchronized void withhold(Group group, Set<QueueKey> queues) {
        if (queues.stream().anyMatch(queue -> isWithheld(group, queue))) {
            throw ErrorCode.IN_USE.exception("Another reset of these queues is under way.");
        }
        queues.forEach(queue -> withheld.add(new GroupQueue(group.id(), queue)));
        GroupState state = states.get(group.id());
        if (state != null) {
            state.rebalance(state.topicIds(), catalog, isLive);
        }
    }

    synchronized void restore(Group group, Set<QueueKey> queues) {
        queues.forEach(queue -> withheld.remove(new GroupQueue(group.id(), queue)));
        GroupState state = states.get(group.id());
        if (state != null) {
            rebalance(state, state.topicIds(), "offsets were reset", true);
        }
    }

    /** Reads a group's state under the lock. It is an empty one if the group has no members. */
    synchronized <T> T inspect(Group group, Function<GroupState, T> reader) {
        GroupState state = states.get(group.id());
        return reader.apply(state == null ? new GroupState(group, topics, withheld, selectors, clock) : state);
    }

    public HeapBudget budget() {
        return budget;
    }

    GroupSelectors selectors() {
        return selectors;
    }

    /** As {@link GroupSelectors#forget}. Assigned members then stop getting what those selected. */
    synchronized void forgetSelectors(Reader group, Set<Selector> absent) {
        selectors.forget(group, absent);
        GroupState state = states.get(group.groupId());
        if (state != null && state.topicIds().contains(group.topicId())) {
            rebalance(state, Set.of(group.topicId()), "a filter was given up", false);
        }
    }

    synchronized List<Group> groups() {
        return states.values().stream().map(GroupState::group).toList();
    }

    /** Newest first. */
    synchronized List<Rebalanced> rebalances(Group group, int limit) {
        return history.stream()
                .filter(each -> each.groupId() == group.id())
                .limit(limit)
                .toList();
    }

    /** The caller's record may be newer than the last change that has come here, or older. */
    private GroupState enter(Group group) {
        Group known = group.version() > catalog.index() ? group : catalog.findGroup(group.id());
        if (known == null) {
            throw groupGone(group);
        }
        return states.computeIfAbsent(group.id(), id -> new GroupState(known, topics, withheld, selectors, clock));
    }

    private void follow(GroupState state, Group group, long sinceIndex, String cause) {
        Group was = state.group();
        for (long topicId : group.unsubscribedAfter(Math.max(sinceIndex, was.version()))) {
            state.end(topicId, ErrorCode.NO_SUCH_SUBSCRIPTION.exception("The subscription has been deleted."));
        }
        if (group.version() > was.version()) {
            state.follow(group);
            rebalance(state, state.topicIds(), cause, true);
        }
    }

    private void changed(GroupState state, Member member, String how) {
        Set<Long> topicIds = member instanceof Member.Assigned assigned ? Set.of(assigned.topicId()) : state.topicIds();
        rebalance(state, topicIds, Text.quote(member.id()) + " " + how, true);
    }

    /** Unless it is {@code notable}, it is remembered only if it moves a queue. */
    private void rebalance(GroupState state, Set<Long> topicIds, String cause, boolean notable) {
        try {
            state.account(budget);
        } catch (SluiceException noRoom) { // a topic has grown, or the group has begun to broadcast
            state.topicIds().forEach(topicId -> state.end(topicId, noRoom));
            state.account(budget);
        }
        int moved = state.rebalance(topicIds, catalog, isLive);
        if (notable || moved > 0) {
            GroupMembership membership = state.membership();
            long active = membership.members().stream()
                    .filter(member -> membership.stateOf(member) == MemberState.ACTIVE)
                    .map(Member::id)
                    .distinct()
                    .count();
            history.addFirst(
                    new Rebalanced(state.group().id(), ++lastVersion, clock.millis(), cause, (int) active, moved));
        }
        if (history.size() > MAX_REMEMBERED_REBALANCES) {
            history.removeLast();
        }
        if (state.isUnused()) {
            states.remove(state.group().id());
        }
    }

    private static SluiceException topicGone() {
        return ErrorCode.NO_SUCH_TOPIC.exception("The topic has been deleted, or has left this broker.");
    }

    private static SluiceException groupGone(Group group) {
        return ErrorCode.NO_SUCH_GROUP.exception("The group '" + group.name() + "' has been deleted.");
    }
}
