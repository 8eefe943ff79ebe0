package io.sluice.catalog;

import io.sluice.catalog.access.Access;
import io.sluice.catalog.common.Edits;
import io.sluice.config.Keys;
import io.sluice.model.Address;
import java.time.Duration;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.pcollections.PSortedMap;
import org.pcollections.TreePMap;

/** The whole catalog at one index. It is immutable, and on persistent maps, so a change costs its own size. */
public final class Catalog {
    public static final int RECENT_AUDIT_ENTRIES = 1000;

    /** The most text that the recent audit entries have, without the newest. */
    public static final long RECENT_AUDIT_CHARS = 4_000_000;

    public static final Catalog EMPTY = new Catalog(new Snapshot(
            0, 1, CreationPolicy.DEFAULT, List.of(), List.of(), List.of(), List.of(), List.of(), List.of(), null));

    /** The catalog in the form in which it is stored. */
    public record Snapshot(
            long index,
            long nextId,
            CreationPolicy policy,
            List<Topic> topics,
            List<Group> groups,
            List<Subscription> subscriptions,
            List<Broker> brokers,
            List<Node> nodes,
            List<AuditEntry> audit,
            @Nullable PolicyChange governance) {}

    private final long index;
    private final long nextId;
    private final Loads loads;
    private final CreationPolicy policy;
    private final Governance governance;
    private final PSortedMap<String, Topic> topics;
    private final PSortedMap<Long, Topic> topicsById;
    private final PSortedMap<String, Group> groups;
    private final PSortedMap<Long, Group> groupsById;
    private final Subscriptions subscriptions;
    private final PSortedMap<String, Broker> brokers;
    private final PSortedMap<String, Node> nodes;
    private final RecentAudit audit;
    private final long footprintBytes;

    public Catalog(Snapshot snapshot) {
        index = snapshot.index();
        nextId = snapshot.nextId();
        Loads sum = Loads.NONE;
        for (Topic topic : snapshot.topics()) {
            sum = sum.plus(topic);
        }
        loads = sum;
        policy = snapshot.policy();
        governance = Governance.NONE.with(snapshot.governance());
        topics = Edits.withAll(TreePMap.empty(), snapshot.topics(), Topic::name);
        topicsById = Edits.withAll(TreePMap.empty(), snapshot.topics(), Topic::id);
        groups = Edits.withAll(TreePMap.empty(), snapshot.groups(), Group::name);
        groupsById = Edits.withAll(TreePMap.empty(), snapshot.groups(), Group::id);
        subscriptions = Subscriptions.NONE.plus(snapshot.subscriptions());
        brokers = Edits.withAll(TreePMap.empty(), snapshot.brokers(), Broker::name);
        nodes = Edits.withAll(TreePMap.empty(), snapshot.nodes(), Node::id);
        audit = RecentAudit.of(snapshot.audit());
        footprintBytes = Footprint.of(this);
    }

    private Catalog(Catalog before, Change change) {
        index = change.index();
        nextId = change.nextId();
        loads = before.loadsAfter(change);
        policy = change.policy() == null ? before.policy : change.policy();
        governance = before.governance.with(change.governance());
        topics = Edits.withAll(before.topics.minusAll(change.deletedTopics()), change.topics(), Topic::name);
        topicsById = Edits.withAll(
                before.topicsById.minusAll(before.idsOf(change.deletedTopics())), change.topics(), Topic::id);
        groups = Edits.withAll(
                before.groups.minusAll(before.namesOf(change.deletedGroups())), change.groups(), Group::name);
        groupsById = Edits.withAll(before.groupsById.minusAll(change.deletedGroups()), change.groups(), Group::id);
        subscriptions = before.subscriptionsAfter(change);
        brokers = Edits.withAll(before.brokers.minusAll(change.deletedBrokers()), change.brokers(), Broker::name);
        nodes = Edits.withAll(before.nodes.minusAll(change.deletedNodes()), change.nodes(), Node::id);
        audit = before.audit.plus(change.audit());
        footprintBytes = before.footprintBytes + Footprint.growth(before, change, this);
    }

    public Catalog apply(Change change) {
        if (change.index() != index + 1) {
            throw new IllegalStateException("Change " + change.index() + " does not follow " + index);
        }
        return new Catalog(this, change);
    }

    /** What differs from an older catalog, as one change with the last audit entry. It is for followers only. */
    public Change changeSince(Catalog older) {
        List<String> deletedTopics = older.topics().stream()
                .filter(was -> !holds(was))
                .map(Topic::name)
                .toList();
        return new Change(
                recentAudit().get(audit.entries().size() - 1),
                nextId,
                Edits.changed(older.topics, topics),
                deletedTopics,
                Edits.changed(older.groups, groups),
                Edits.missing(older.groupsById, groupsById),
                subscriptions.all().filter(each -> each.version() > older.index).toList(),
                Edits.changed(older.brokers, brokers),
                Edits.missing(older.brokers, brokers),
                Edits.changed(older.nodes, nodes),
                Edits.missing(older.nodes, nodes),
                policy.equals(older.policy) ? null : policy,
                governance.since(older.governance));
    }

    public Snapshot snapshot() {
        return new Snapshot(
                index,
                nextId,
                policy,
                List.copyOf(topics()),
                List.copyOf(groups()),
                subscriptions.all().toList(),
                List.copyOf(brokers()),
                List.copyOf(nodes.values()),
                recentAudit(),
                governance.since(Governance.NONE));
    }

    /** The number of changes so far. */
    public long index() {
        return index;
    }

    public long nextId() {
        return nextId;
    }

    public Loads loads() {
        return loads;
    }

    /** An estimate of the heap that each node needs for this catalog. */
    public long footprintBytes() {
        return footprintBytes;
    }

    /** The node whose heap limits the catalog's size. It is empty until a node has reported its heap. */
    public Optional<Node> nodeWithSmallestHeap() {
        return nodes.values().stream()
                .filter(node -> node.heapBytes() > 0)
                .min(Comparator.comparingLong(Node::heapBytes));
    }

    private Loads loadsAfter(Change change) {
        Loads after = loads;
        for (String name : change.deletedTopics()) {
            after = after.minus(topics.get(name));
        }
        for (Topic topic : change.topics()) {
            after = after.minus(topics.get(topic.name())).plus(topic);
        }
        return after;
    }

    public Subscriptions subscriptions() {
        return subscriptions;
    }

    /** Whether the subscription is deleted. One that is only missing may be one that waits for a quorum. */
    public boolean wasUnsubscribed(long groupId, long topicId) {
        Group group = findGroup(groupId);
        return group != null
                && group.orders().unsubscribed().containsKey(topicId)
                && subscriptions().find(groupId, topicId) == null;
    }

    public CreationPolicy policy() {
        return policy;
    }

    public Governance governance() {
        return governance;
    }

    public Access access() {
        return governance.access();
    }

    public @Nullable Topic findTopic(String name) {
        return topics.get(name);
    }

    public @Nullable Topic findTopic(long id) {
        return topicsById.get(id);
    }

    public @Nullable Group findGroup(String name) {
        return groups.get(name);
    }

    public @Nullable Group findGroup(long id) {
        return groupsById.get(id);
    }

    public @Nullable Broker findBroker(String name) {
        return brokers.get(name);
    }

    public ReplicaSet replicasOf(String broker) {
        Broker found = findBroker(broker);
        return found == null ? ReplicaSet.NONE : found.replicas();
    }

    /** The brokers that have a replica on the node. */
    public Stream<Broker> brokersOn(String nodeId) {
        return brokers().stream().filter(broker -> broker.replicas().find(nodeId) != null);
    }

    public @Nullable Node findNode(String id) {
        return nodes.get(id);
    }

    /** In the order of their names, as are {@link #groups} and {@link #brokers}. */
    public Collection<Topic> topics() {
        return topics.values();
    }

    /** Without the system's. */
    public Stream<Topic> usersTopics() {
        return topics().stream().filter(topic -> topic.origin() != Topic.Origin.SYSTEM);
    }

    public Collection<Group> groups() {
        return groups.values();
    }

    public Collection<Broker> brokers() {
        return brokers.values();
    }

    /** Those that the group subscribes to. */
    public Stream<Topic> topicsOf(Group group) {
        return subscriptions.of(group.id()).stream().map(each -> Objects.requireNonNull(findTopic(each.topicId())));
    }

    /** The groups that subscribe to the topic. */
    public Stream<Group> readersOf(long topicId) {
        return subscriptions.to(topicId).stream().map(each -> Objects.requireNonNull(findGroup(each.groupId())));
    }

    /** Of a node that has joined the cluster. */
    public Address addressOf(String nodeId) {
        return membershipOf(nodeId).address();
    }

    /** Of a node that has joined the cluster. */
    public Membership membershipOf(String nodeId) {
        return Objects.requireNonNull(findNode(nodeId)).member();
    }

    /** The nodes that have joined a cluster. */
    public Stream<Node> members() {
        return nodes.values().stream().filter(node -> node.membership() != null);
    }

    public Stream<Node> voters() {
        return members().filter(Node::votes);
    }

    /** Oldest first. */
    public List<AuditEntry> recentAudit() {
        return List.copyOf(audit.entries());
    }

    private List<Long> idsOf(List<String> names) {
        return names.stream()
                .map(topics::get)
                .filter(Objects::nonNull)
                .map(Topic::id)
                .toList();
    }

    private List<String> namesOf(List<Long> groupIds) {
        return groupIds.stream()
                .map(groupsById::get)
                .filter(Objects::nonNull)
                .map(Group::name)
                .toList();
    }

    private boolean holds(Topic topic) {
        Topic named = topics.get(topic.name());
        return named != null && named.id() == topic.id();
    }

    private Subscriptions subscriptionsAfter(Change change) {
        Subscriptions after = subscriptions;
        for (String name : change.deletedTopics()) {
            Topic deleted = topics.get(name);
            after = deleted == null ? after : after.minus(after.to(deleted.id()));
        }
        for (long groupId : change.deletedGroups()) {
            after = after.minus(after.of(groupId));
        }
        for (Group group : change.groups()) {
            List<Long> topicIds = group.unsubscribedAfter(index);
            after = after.minus(after.of(group.id()).stream()
                    .filter(each -> topicIds.contains(each.topicId()))
                    .toList());
        }
        return after.plus(change.subscriptions());
    }

    /** How long the broker keeps messages. */
    public long retentionMsOf(Broker broker) {
        return overriddenRetentionOf(broker.name()).map(Duration::toMillis).orElse(broker.retentionMs());
    }

    /**
     * What an operator has set on the broker's own node, over its settings. Of several such nodes, the longest counts.
     */
    public Optional<Duration> overriddenRetentionOf(String broker) {
        return nodes.values().stream()
                .filter(node -> broker.equals(node.broker()))
                .flatMap(node -> Stream.ofNullable(node.overrides().get(Keys.FILE_RESERVED_TIME.name())))
                .map(Keys.FILE_RESERVED_TIME::parse)
                .max(Comparator.naturalOrder());
    }
}
