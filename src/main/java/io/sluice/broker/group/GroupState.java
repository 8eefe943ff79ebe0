package io.sluice.broker.group;

import io.sluice.broker.api.HeapBudget;
import io.sluice.broker.topic.OpenTopic;
import io.sluice.broker.topic.OpenTopics;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.Group;
import io.sluice.catalog.GroupSettings;
import io.sluice.heap.HeapLimit;
import io.sluice.model.Filter;
import io.sluice.model.SluiceException;
import io.sluice.store.format.QueueKey;
import io.sluice.store.state.GroupQueue;
import io.sluice.store.state.Reader;
import io.sluice.wire.Consumption;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One group's members on this broker. It belongs to the lock of {@link GroupCoordinator}. */
final class GroupState {
    /** What a member takes of the heap by itself, in queues. */
    private static final int QUEUES_PER_MEMBER = 4;

    private final OpenTopics topics;
    private final Set<Member.SelfAssigning> selfAssigning = new LinkedHashSet<>();
    /** By the topic's id. Each has at least one member. */
    private final Map<Long, QueueOwnership> shares = new HashMap<>();
    /** The queues that nobody is to have while their offsets are reset. */
    private final Set<GroupQueue> withheld;

    private final GroupSelectors selectors;
    private final InstantSource clock;

    private Group group;
    private GroupMembership membership;
    private long reservedBytes;

    GroupState(
            Group group, OpenTopics topics, Set<GroupQueue> withheld, GroupSelectors selectors, InstantSource clock) {
        this.clock = clock;
        this.withheld = withheld;
        this.selectors = selectors;
        this.group = group;
        this.topics = topics;
        this.membership = new GroupMembership(group, Stream.of(), topics, selectors, clock.millis());
    }

    Group group() {
        return group;
    }

    /** As of the last {@link #rebalance}. */
    GroupMembership membership() {
        return membership;
    }

    Set<Member.SelfAssigning> selfAssigning() {
        return selfAssigning;
    }

    Set<Long> topicIds() {
        return Set.copyOf(shares.keySet());
    }

    Stream<Member> members() {
        return Stream.concat(
                selfAssigning.stream(), shares.values().stream().flatMap(share -> share.members().stream()));
    }

    /** Takes or gives back its part of the budget. Throws, and changes nothing, if there is no room. */
    void account(HeapBudget budget) {
        long queues = 0;
        for (Map.Entry<Long, QueueOwnership> each : shares.entrySet()) {
            OpenTopic topic = topics.find(each.getKey());
            int members = each.getValue().members().size();
            long readers = each.getValue().members().stream()
                    .filter(member -> !member.isPool() || group.mode() == GroupSettings.Mode.SHARED)
                    .count();
            long holders = group.mode() == GroupSettings.Mode.BROADCAST ? readers : Math.min(readers, 1);
            queues += (topic == null ? 0 : holders * topic.queues().readable()) + (long) members * QUEUES_PER_MEMBER;
        }
        long bytes = queues * HeapLimit.GROUP_QUEUES.entryBytes();
        budget.reserve(bytes - reservedBytes);
        reservedBytes = bytes;
    }

    /** For a group that has been deleted. */
    void close(SluiceException reason, HeapBudget budget) {
        members().forEach(member -> member.onEnded(reason));
        budget.reserve(-reservedBytes);
    }

    boolean isUnused() {
        return selfAssigning.isEmpty() && shares.isEmpty();
    }

    /** The readers that its members are when each keeps offsets of its own. */
    Set<Reader> names() {
        Stream<Reader> assigned = shares.values().stream()
                .filter(share -> group.mode() == GroupSettings.Mode.BROADCAST)
                .flatMap(share -> share.members().stream())
                .filter(member -> !member.isPool())
                .map(member -> new Reader(group.id(), member.topicId(), member.name()));
        Stream<Reader> alone = selfAssigning.stream()
                .filter(Member.SelfAssigning::readsAlone)
                .flatMap(member -> member.interests().keySet().stream()
                        .flatMap(name -> Stream.ofNullable(topics.find(name)))
                        .map(topic -> Positions.readingAlone(group, topic.id(), member.id())));
        return Stream.concat(assigned, alone).collect(Collectors.toSet());
    }

    boolean isHeld(QueueKey queue) {
        return !holdersOf(queue).isEmpty();
    }

    /** As {@link Member#deliveredTo}, for the members that commit to that reader's offsets. */
    long deliveredTo(Reader reader, QueueKey queue) {
        Stream<? extends Member> holders = holdersOf(queue).stream()
                .filter(member -> reader.isGroup() || member.name().equals(reader.member()));
        Stream<? extends Member> pulling = selfAssigning.stream()
                .filter(member -> reader.isGroup() && !member.readsAlone())
                .max(Comparator.comparingLong(member -> member.readAtMs(queue)))
                .stream();
        return Stream.concat(holders, pulling)
                .mapToLong(member -> member.deliveredTo(queue))
                .max()
                .orElse(0);
    }

    /** The id of the member that holds the queue, or else of the self-assigning one that read it last. */
    Optional<String> ownerOf(Reader reader, QueueKey queue) {
        Optional<String> holder = holdersOf(queue).stream()
                .filter(member -> reader.isGroup() || member.name().equals(reader.member()))
                .map(Member::id)
                .findFirst();
        return holder.or(() -> selfAssigning.stream()
                .filter(member -> member.readsAlone()
                        ? reader.equals(Positions.readingAlone(group, queue.topicId(), member.id()))
                        : reader.isGroup())
                .filter(member -> member.readAtMs(queue) > 0 && membership.stateOf(member) == MemberState.ACTIVE)
                .max(Comparator.comparingLong(member -> member.readAtMs(queue)))
                .map(Member::id));
    }

    void add(Member member, LongSupplier tokens) {
        if (member instanceof Member.Assigned assigned) {
            shares.computeIfAbsent(assigned.topicId(), id -> new QueueOwnership(tokens))
                    .add(assigned);
        } else {
            selfAssigning.add((Member.SelfAssigning) member);
        }
    }

    boolean remove(Member member) {
        if (!(member instanceof Member.Assigned assigned)) {
            return selfAssigning.remove((Member.SelfAssigning) member);
        }
        QueueOwnership share = shares.get(assigned.topicId());
        boolean removed = share != null && share.remove(assigned);
        if (share != null && share.members().isEmpty()) {
            shares.remove(assigned.topicId());
        }
        return removed;
    }

    void release(long topicId, int queue, long token) {
        QueueOwnership share = shares.get(topicId);
        if (share != null) {
            share.release(queue, token);
        }
    }

    /** Ends the assigned members of one topic, and returns whether there were any. */
    boolean end(long topicId, SluiceException reason) {
        QueueOwnership share = shares.remove(topicId);
        if (share != null) {
            share.members().forEach(member -> member.onEnded(reason));
        }
        return share != null;
    }

    /** Call {@link #rebalance} afterwards. A new mode needs new grants, because the offsets are kept elsewhere. */
    void follow(Group changed) {
        if (changed.mode() != group.mode()
                || changed.orders().rebalance() != group.orders().rebalance()) {
            shares.values().forEach(QueueOwnership::revokeAll);
        }
        group = changed;
    }

    /** Works out anew who may read what. As in {@link GroupSelectors#update}. */
    void updateMembership(boolean isWithdrawal) {
        Stream<Member> listed = members().filter(member -> !(member instanceof Member.Assigned own && own.isPool()));
        membership = new GroupMembership(group, listed, topics, selectors, clock.millis());
        selectors.update(group.id(), membership.selections(), isWithdrawal);
    }

    /**
     * Assigns the queues of these topics again, and returns how many moved. The averaging rule counts the members of
     * every topic, so while anyone follows it all are assigned.
     */
    int rebalance(Set<Long> topicIds, Catalog catalog, Predicate<String> isLive) {
        updateMembership(false);
        int moved = 0;
        for (long topicId : selfAssigning.isEmpty() ? topicIds : shares.keySet()) {
            QueueOwnership share = shares.get(topicId);
            OpenTopic topic = topics.find(topicId);
            if (share != null && topic != null) {
                share.configure(config(topic, catalog));
                moved += share.assign(wanted(share, topic, isLive));
            }
        }
        selfAssigning.forEach(member -> member.onMembersChanged(membership.stateOf(member), selfAssigning.size()));
        return moved;
    }

    private Set<Member.Assigned> holdersOf(QueueKey queue) {
        QueueOwnership share = shares.get(queue.topicId());
        return share == null ? Set.of() : share.holdersOf(queue.queue());
    }

    /** Members that disagree about tags are each given all that any wants, or the owner of a queue would drop some. */
    private SubscriptionConfig config(OpenTopic topic, Catalog catalog) {
        SubscriptionConfig config =
                SubscriptionConfig.of(group, catalog.subscriptions().find(group.id(), topic.id()), topics.broker());
        List<Filter> filters = membership.filtersOf(topic);
        return filters.size() > 1 && !config.isBroadcast() ? config.wanting(Filter.union(filters)) : config;
    }

    private Map<Integer, List<Member.Assigned>> wanted(
            QueueOwnership share, OpenTopic topic, Predicate<String> isLive) {
        boolean shared = group.mode() == GroupSettings.Mode.SHARED;
        List<Member.Assigned> active = share.members().stream()
                .filter(member -> member.isPool() == shared && !member.isDraining())
                .filter(member -> shared || membership.stateOf(member) == MemberState.ACTIVE)
                .toList();
        Map<Integer, List<Member.Assigned>> wanted = new HashMap<>();
        if (active.isEmpty() || group.mode() == GroupSettings.Mode.BROADCAST) {
            // No assigned member reads the retries, so the pool leases them to those that pull.
            share.members().stream()
                    .filter(Member.Assigned::isPool)
                    .forEach(pool -> wanted.put(Consumption.RETRY_QUEUE, List.of(pool)));
        }
        if (!active.isEmpty()) {
            wanted.putAll(
                    switch (group.mode()) {
                        case BROADCAST -> Assignor.toEveryone(topic, active);
                        case SHARED -> Assignor.toPool(topic, active.get(0));
                        case CLUSTER, PROXY -> new Assignor(topic, isLive).share(active, membership);
                    });
        }
        wanted.keySet()
                .removeIf(queue ->
                        withheld.contains(Reader.group(group.id(), topic.id()).in(queue)));
        return wanted;
    }
}
