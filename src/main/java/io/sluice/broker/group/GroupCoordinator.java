package io.sluice.broker.group;

import io.sluice.broker.fetch.ReaderBudget;
import io.sluice.broker.topic.OpenTopic;
import io.sluice.broker.topic.OpenTopics;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.Change;
import io.sluice.catalog.Group;
import io.sluice.catalog.Subscription;
import io.sluice.catalog.command.GroupEdit;
import io.sluice.catalog.journal.CatalogStore;
import io.sluice.cluster.Serving;
import io.sluice.model.ErrorCode;
import io.sluice.model.Names;
import io.sluice.model.SluiceException;
import io.sluice.model.Text;
import io.sluice.store.format.QueueKey;
import io.sluice.store.state.GroupQueue;
import io.sluice.store.state.Reader;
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
    private final int maxMembers;
    private final GroupSelectors selectors;
    private final ReaderBudget budget = new ReaderBudget();
    private final Map<Long, GroupState> rosters = new HashMap<>();
    private final Deque<Rebalanced> history = new ArrayDeque<>();
    private final Set<GroupQueue> withheld = ConcurrentHashMap.newKeySet();
    private Catalog catalog;
    private Predicate<String> isLive = broker -> true;
    private long lastToken;
    private long lastVersion;

    /** {@code stored} has the readers that the log keeps offsets for by name. */
    public GroupCoordinator(OpenTopics topics, Catalog catalog, Set<Reader> stored) {
        this(topics, catalog, stored, GroupEdit.MAX_MEMBERS);
    }

    GroupCoordinator(OpenTopics topics, Catalog catalog, Set<Reader> stored, int maxMembers) {
        this.selectors = new GroupSelectors(stored);
        this.maxMembers = maxMembers;
        this.topics = topics;
        this.catalog = catalog;
    }

    /** RocketMQ's clients divide only the queues of live brokers, and members that share with them must do the same. */
    public synchronized void watch(Serving serving) {
        isLive = broker -> serving.findBroker(broker) != null;
        serving.listen(this);
    }

    /** One that may not read now is a member all the same, and is given queues when it may. */
    public synchronized void join(Group group, Member member) {
        Names.checkClientId(member.id());
        if (member instanceof Member.Assigned assigned && topics.find(assigned.topicId()) == null) {
            throw topicGone();
        }
        GroupState roster = rosterOf(group);
        if (roster.members().count() >= maxMembers) {
            throw new SluiceException(
                    ErrorCode.LIMIT_REACHED,
                    "The group '%s' has its limit of %s members.".formatted(group.name(), maxMembers));
        }
        roster.add(member, () -> ++lastToken);
        try {
            roster.account(budget);
        } catch (SluiceException noRoom) {
            roster.remove(member);
            rosters.computeIfPresent(group.id(), (id, same) -> same.isUnused() ? null : same);
            throw noRoom;
        }
        changed(roster, member, "joined");
    }

    /** The member's last commits must be done, because the next owners start from them. */
    public synchronized void leave(Group group, Member member) {
        leave(group, member, "left");
    }

    /** {@code how} follows the member's id in the cause of the rebalance. */
    public synchronized void leave(Group group, Member member, String how) {
        GroupState roster = rosters.get(group.id());
        if (roster != null && roster.remove(member)) {
            changed(roster, member, how);
        }
    }

    /** The member now asks for other topics or tags. */
    public synchronized void update(Group group, Member.SelfAssigning member) {
        GroupState roster = rosters.get(group.id());
        if (roster != null) {
            roster.lineUp(true);
            changed(roster, member, "changed its subscriptions");
        }
    }

    /** Gives back a queue that was revoked. As with {@link #leave}, its last commit must be done. */
    public synchronized void release(Group group, long topicId, int queue, long token) {
        GroupState roster = rosters.get(group.id());
        if (roster != null) {
            roster.release(topicId, queue, token);
        }
    }

    /** Throws unless it is a member that may read now. */
    public synchronized void checkActive(Group group, Member member) {
        GroupMembership lineup = inspect(group, GroupState::lineup);
        if (!lineup.members().contains(member)) {
            throw new SluiceException(ErrorCode.NOT_OWNER, "The subscription has ended.");
        }
        lineup.standingOf(member).check(group);
    }

    public synchronized List<Member.SelfAssigning> selfAssigning(Group group) {
        return inspect(group, roster -> List.copyOf(roster.selfAssigning()));
    }

    /** Those among whom a self-assigning member is to divide its topics. */
    public synchronized List<String> ids(Group group, Member.@Nullable SelfAssigning asker) {
        GroupState roster = rosters.get(group.id());
        return roster == null ? List.of() : roster.lineup().idsFor(asker);
    }

    /** What the group's members select in the topic, absent ones too; empty while they agree. It takes no lock. */
    public Set<Selector> selectors(Group group, long topicId) {
        return selectors.of(Reader.group(group.id(), topicId));
    }

    /** The earliest of {@link Member.SelfAssigning#subscribedAtMs}. */
    public synchronized long subscribedAtMs(Group group, String topic) {
        return inspect(
                group,
                roster -> roster.selfAssigning().stream()
                        .mapToLong(member -> member.subscribedAtMs(topic))
                        .min()
                        .orElse(Long.MAX_VALUE));
    }

    /** Gives queues to members whose eviction is over. Call it every so often. */
    public synchronized void readmit() {
        for (GroupState roster : List.copyOf(rosters.values())) {
            Group group = roster.group();
            if (!group.orders().evictedUntilMs().isEmpty()
                    && roster.lineup().members().stream()
                            .anyMatch(member -> roster.lineup().standingOf(member) == MemberState.EVICTED
                                    && MemberState.of(group, member.id(), member.address()) != MemberState.EVICTED)) {
                rebalance(roster, roster.topicIds(), "an eviction ended", true);
            }
        }
    }

    @Override
    public synchronized void onChange(Catalog after, Change change) {
        Catalog before = catalog;
        catalog = after;
        for (long groupId : change.deletedGroups()) {
            GroupState roster = rosters.remove(groupId);
            if (roster != null) {
                roster.close(groupGone(roster.group()), budget);
            }
        }
        for (Group group : change.groups()) {
            group.unsubscribedAfter(before.index())
                    .forEach(topicId -> selectors.drop(Reader.group(group.id(), topicId)));
            GroupState roster = rosters.get(group.id());
            if (roster != null) {
                follow(roster, group, before.index(), change.audit().summary());
            }
        }
        for (Subscription subscription : change.subscriptions()) {
            GroupState roster = rosters.get(subscription.groupId());
            if (roster != null) {
                rebalance(roster, Set.of(subscription.topicId()), change.audit().summary(), false);
            }
        }
    }

    @Override
    public synchronized void onOpen(OpenTopic topic) {
        for (GroupState roster : List.copyOf(rosters.values())) {
            if (roster.topicIds().contains(topic.id()) || roster.lineup().isWanted(topic.name())) {
                rebalance(roster, Set.of(topic.id()), "the topic '" + topic.name() + "' changed", false);
            }
        }
    }

    @Override
    public synchronized void onClose(OpenTopic topic) {
        for (GroupState roster : List.copyOf(rosters.values())) {
            if (roster.end(topic.id(), topicGone())) {
                rebalance(roster, Set.of(), "the topic '" + topic.name() + "' left the broker", true);
            }
        }
    }

    @Override
    public void onTopicChanged(String topic) {
        // What matters of a topic comes through onOpen.
    }

    @Override
    public synchronized void onBrokersChanged() {
        for (GroupState roster : List.copyOf(rosters.values())) {
            if (!roster.selfAssigning().isEmpty() && !roster.topicIds().isEmpty()) {
                rebalance(roster, Set.of(), "a broker came or went", false);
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
            throw new SluiceException(ErrorCode.IN_USE, "Another reset of these queues is under way.");
        }
        queues.forEach(queue -> withheld.add(new GroupQueue(group.id(), queue)));
        GroupState roster = rosters.get(group.id());
        if (roster != null) {
            roster.rebalance(roster.topicIds(), catalog, isLive);
        }
    }

    synchronized void restore(Group group, Set<QueueKey> queues) {
        queues.forEach(queue -> withheld.remove(new GroupQueue(group.id(), queue)));
        GroupState roster = rosters.get(group.id());
        if (roster != null) {
            rebalance(roster, roster.topicIds(), "offsets were reset", true);
        }
    }

    /** Reads a group's roster under the lock. It is an empty one if the group has no members. */
    synchronized <T> T inspect(Group group, Function<GroupState, T> reader) {
        GroupState roster = rosters.get(group.id());
        return reader.apply(roster == null ? new GroupState(group, topics, withheld, selectors) : roster);
    }

    public ReaderBudget budget() {
        return budget;
    }

    GroupSelectors selectors() {
        return selectors;
    }

    /** As {@link GroupSelectors#forget}. Assigned members then stop getting what those selected. */
    synchronized void forgetSelectors(Reader group, Set<Selector> absent) {
        selectors.forget(group, absent);
        GroupState roster = rosters.get(group.groupId());
        if (roster != null && roster.topicIds().contains(group.topicId())) {
            rebalance(roster, Set.of(group.topicId()), "a filter was given up", false);
        }
    }

    synchronized List<Group> groups() {
        return rosters.values().stream().map(GroupState::group).toList();
    }

    /** Newest first. */
    synchronized List<Rebalanced> rebalances(Group group, int limit) {
        return history.stream()
                .filter(each -> each.groupId() == group.id())
                .limit(limit)
                .toList();
    }

    /** The caller's record may be newer than the last change that has come here, or older. */
    private GroupState rosterOf(Group group) {
        Group known = group.version() > catalog.index() ? group : catalog.findGroup(group.id());
        if (known == null) {
            throw groupGone(group);
        }
        return rosters.computeIfAbsent(group.id(), id -> new GroupState(known, topics, withheld, selectors));
    }

    private void follow(GroupState roster, Group group, long sinceIndex, String cause) {
        Group was = roster.group();
        for (long topicId : group.unsubscribedAfter(Math.max(sinceIndex, was.version()))) {
            roster.end(
                    topicId, new SluiceException(ErrorCode.NO_SUCH_SUBSCRIPTION, "The subscription has been deleted."));
        }
        if (group.version() > was.version()) {
            roster.follow(group);
            rebalance(roster, roster.topicIds(), cause, true);
        }
    }

    private void changed(GroupState roster, Member member, String how) {
        Set<Long> topicIds =
                member instanceof Member.Assigned assigned ? Set.of(assigned.topicId()) : roster.topicIds();
        rebalance(roster, topicIds, Text.quote(member.id()) + " " + how, true);
    }

    /** Unless it is {@code notable}, it is remembered only if it moves a queue. */
    private void rebalance(GroupState roster, Set<Long> topicIds, String cause, boolean notable) {
        try {
            roster.account(budget);
        } catch (SluiceException noRoom) { // a topic has grown, or the group has begun to broadcast
            roster.topicIds().forEach(topicId -> roster.end(topicId, noRoom));
            roster.account(budget);
        }
        int moved = roster.rebalance(topicIds, catalog, isLive);
        if (notable || moved > 0) {
            GroupMembership lineup = roster.lineup();
            long active = lineup.members().stream()
                    .filter(member -> lineup.standingOf(member) == MemberState.ACTIVE)
                    .map(Member::id)
                    .distinct()
                    .count();
            history.addFirst(new Rebalanced(
                    roster.group().id(), ++lastVersion, System.currentTimeMillis(), cause, (int) active, moved));
        }
        if (history.size() > MAX_REMEMBERED_REBALANCES) {
            history.removeLast();
        }
        if (roster.isUnused()) {
            rosters.remove(roster.group().id());
        }
    }

    private static SluiceException topicGone() {
        return new SluiceException(ErrorCode.NO_SUCH_TOPIC, "The topic has been deleted, or has left this broker.");
    }

    private static SluiceException groupGone(Group group) {
        return new SluiceException(ErrorCode.NO_SUCH_GROUP, "The group '" + group.name() + "' has been deleted.");
    }
}
