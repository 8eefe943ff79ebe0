package io.sluice.catalog.command;

import io.sluice.catalog.AuditEntry;
import io.sluice.catalog.Broker;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.CatalogJson;
import io.sluice.catalog.Change;
import io.sluice.catalog.CreationInfo;
import io.sluice.catalog.CreationPolicy;
import io.sluice.catalog.Group;
import io.sluice.catalog.GroupSettings;
import io.sluice.catalog.KeyValue;
import io.sluice.catalog.Node;
import io.sluice.catalog.ReplicationFactor;
import io.sluice.catalog.RequestContext;
import io.sluice.catalog.Subscription;
import io.sluice.catalog.Topic;
import io.sluice.catalog.TopicRequest;
import io.sluice.catalog.common.Profile;
import io.sluice.heap.HeapLimit;
import io.sluice.model.ErrorCode;
import io.sluice.model.Names;
import io.sluice.model.Queues;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A change that a command is putting together. It holds the bounds that no command may take the catalog past. */
public final class Draft {

    static final int MAX_GROUPS = 100_000;
    static final int MAX_SUBSCRIPTIONS = 200_000;
    static final int MAX_NODES = 256;
    static final int MAX_QUEUES_PER_BROKER = 1_000_000;

    /** A command that changes many records takes no more once they fill this much, so that its change stays small. */
    static final int ROOM_BYTES = 1 << 20;

    private final Catalog catalog;
    private final RequestContext context;
    private final List<Topic> topics = new ArrayList<>();
    private final List<String> deletedTopics = new ArrayList<>();
    private final List<Group> groups = new ArrayList<>();
    private final List<Long> deletedGroups = new ArrayList<>();
    private final List<Subscription> subscriptions = new ArrayList<>();
    private final List<Broker> brokers = new ArrayList<>();
    private final List<Node> nodes = new ArrayList<>();
    private final List<String> deletedBrokers = new ArrayList<>();
    private final List<String> deletedNodes = new ArrayList<>();
    private final PolicyEdit governance = new PolicyEdit();
    private @Nullable CreationPolicy policy;
    private @Nullable Record before;
    private @Nullable Record after;
    private long nextId;
    private boolean addsUsersTopic;
    private boolean ignoresHeap;

    private int bulkBytes;

    Draft(Catalog catalog, RequestContext context) {
        this.catalog = catalog;
        this.context = context;
        this.nextId = catalog.nextId();
    }

    /** The version of every record that this change puts. */
    long version() {
        return catalog.index() + 1;
    }

    PolicyEdit governance() {
        return governance;
    }

    /** {@code account} is for its {@link CreationInfo}. */
    Topic addTopic(
            String name,
            Topic.Origin origin,
            Map<String, Queues> placement,
            @Nullable Long retentionMs,
            Profile profile,
            String account) {
        CreationInfo creation = new CreationInfo(context.address(), account);
        Topic topic = new Topic(
                nextId++,
                name,
                version(),
                origin,
                placement,
                Map.of(),
                retentionMs,
                context.timeMs(),
                context.actor(),
                creation,
                profile);
        put(topic);
        addsUsersTopic |= origin != Topic.Origin.SYSTEM;
        TopicRequest request = catalog.governance().requests().get(name);
        if (request != null && origin != Topic.Origin.APPROVED) {
            governance.requests.put(request.closed(version(), TopicRequest.Status.OVERTAKEN, context));
        }
        return topic;
    }

    Group addGroup(String name, GroupSettings settings) {
        Group group = new Group(nextId++, name, version(), context.timeMs(), settings, Group.Orders.NONE);
        put(group);

        return group;
    }

    void put(Subscription subscription) {
        subscriptions.add(subscription);
    }

    void put(Group group) {
        groups.add(group);
    }

    void delete(Group group) {
        deletedGroups.add(group.id());
    }

    void put(Topic topic) {
        topics.add(topic);
    }

    /** Counts against {@link #hasRoom}. */
    void putOneOfMany(Topic topic) {
        put(topic);
        countAgainstRoom(topic);
    }

    void countAgainstRoom(Record oneOfMany) {
        bulkBytes += CatalogJson.encode(oneOfMany).length;
    }

    boolean hasRoom() {
        return bulkBytes < ROOM_BYTES;
    }

    void put(Broker broker) {
        brokers.add(broker);
    }

    void put(Node node) {
        nodes.add(node);
    }

    /** Also keeps the topic that shows the template equal to it. */
    void put(CreationPolicy changed) {
        policy = changed;
        Topic template = catalog.findTopic(Names.TEMPLATE);
        if (template != null) {
            Map<String, Queues> placement = new HashMap<>(template.placement());
            placement.replaceAll((broker, queues) -> changed.template());
            put(template.changed(version(), placement, null));
        }
    }

    /** For the change that founds a cluster, which may also be putting the template for the first time. */
    void putReplication(ReplicationFactor factor) {
        policy = catalog.policy().with(factor);
    }

    void delete(Topic topic) {
        deletedTopics.add(topic.name());
        if (catalog.governance().requests().containsKey(topic.name())) {
            governance.requests.delete(topic.name());
        }
        if (catalog.access().sendTokens().containsKey(topic.name())) {
            governance.sendTokens.delete(topic.name());
        }
        if (catalog.governance().findValue(KeyValue.ORDER_NAMESPACE, topic.name()) != null) {
            governance.keyValues.delete(KeyValue.idOf(KeyValue.ORDER_NAMESPACE, topic.name()));
        }
    }

    void delete(Node node) {
        deletedNodes.add(node.id());
    }

    void deleteBroker(String name) {
        deletedBrokers.add(name);
    }

    /** For a change without which a node cannot start. */
    void ignoreHeapLimit() {
        ignoresHeap = true;
    }

    /** The record that the audit entry shows, as it was and as it will be. */
    Draft showing(@Nullable Record was, @Nullable Record willBe) {
        before = was;
        after = willBe;
        return this;
    }

    Transition finish(AuditEntry.Action action, String subject, String summary) {

        AuditEntry audit = new AuditEntry(version(), context, action, subject, summary, json(before), json(after));
        Change change = new Change(
                audit,
                nextId,
                topics,
                deletedTopics,
                groups,
                deletedGroups,
                subscriptions,
                brokers,
                deletedBrokers,
                nodes,
                deletedNodes,
                policy,
                governance.finish(version()));
        Transition refusal = checkLimits(subject, catalog.apply(change));
        return refusal != null ? refusal : new Transition.Applied(change);
    }

    private @Nullable Transition checkLimits(String subject, Catalog changed) {
        if (addsUsersTopic && !TopicRules.hasRoom(catalog)) {
            return tooMany(subject, catalog.governance().limits().maxTopics(), "topics (maxTopics)");
        }
        if (changed.groups().size() > MAX_GROUPS) {
            return tooMany(subject, MAX_GROUPS, "groups");
        }
        if (changed.members().count() > MAX_NODES) {
            return tooMany(subject, MAX_NODES, "nodes");
        }
        if (changed.subscriptions().size() > MAX_SUBSCRIPTIONS) {
            return tooMany(subject, MAX_SUBSCRIPTIONS, "subscriptions");
        }
        for (Broker broker : catalog.brokers()) {
            long held = catalog.loads().of(broker.name()).held();
            if (changed.loads().of(broker.name()).held() > Math.max(MAX_QUEUES_PER_BROKER, held)) {
                return tooMany(subject, MAX_QUEUES_PER_BROKER, "queues on " + broker.name());
            }
        }
        return checkHeap(subject, changed);
    }

    /** A catalog that is over the limit still takes the changes that do not make it grow. */
    private @Nullable Transition checkHeap(String subject, Catalog changed) {
        Node smallest = changed.nodeWithSmallestHeap().orElse(null);
        if (smallest == null || ignoresHeap) {
            return null;
        }
        long maxBytes = HeapLimit.CATALOG.maxIn(smallest.heapBytes());
        if (changed.footprintBytes() <= Math.max(maxBytes, catalog.footprintBytes())) {
            return null;
        }
        return new Transition.Refused(ErrorCode.LIMIT_REACHED, """
                There is no room for '%s' in the catalog: topics, groups, subscriptions and users may take %s MiB \
                on the node %s, whose heap is %s MiB. Delete those that are unused, or raise that node's -Xmx.\
                """.formatted(
                        subject, maxBytes >> 20, smallest.name(), smallest.heapBytes() >> 20));
    }

    private static Transition tooMany(String subject, long limit, String what) {
        return new Transition.Refused(
                ErrorCode.LIMIT_REACHED,
                "'%s' would take the cluster past its limit of %s %s.".formatted(subject, limit, what));
    }

    private static @Nullable String json(@Nullable Record record) {
        return record == null ? null : CatalogJson.text(record);
    }
}
