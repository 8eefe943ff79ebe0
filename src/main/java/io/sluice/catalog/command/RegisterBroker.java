package io.sluice.catalog.command;

import io.sluice.catalog.AuditEntry.Action;
import io.sluice.catalog.Broker;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.Node;
import io.sluice.catalog.ReplicaSet;
import io.sluice.catalog.RequestContext;
import io.sluice.catalog.SystemTopics;
import io.sluice.catalog.Topic;
import io.sluice.catalog.common.Profile;
import io.sluice.model.ErrorCode;
import io.sluice.model.Queues;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Run at each start: makes the catalog know this node's broker, and gives the broker its system topics.
 *
 * @param logEpoch the highest in the node's log. Like {@code brokerId}, it counts only in a cluster.
 * @param heapBytes the node's maximum heap; 0 sets no limit on the catalog's size
 */
public record RegisterBroker(
        String nodeId,
        String name,
        String cluster,
        long retentionMs,
        Broker.LogPolicy logPolicy,
        int brokerId,
        int logEpoch,
        long heapBytes,
        RequestContext context)
        implements Command {

    @Override
    public Transition decide(Catalog catalog, Draft draft) {
        // A standalone node has no other members, whatever a catalog from a cluster's backup says.
        checkName(catalog, catalog.members().toList());
        Node node = catalog.findNode(nodeId);
        Broker was = catalog.findBroker(name);
        if (node != null && node.heapBytes() == heapBytes && was != null && isAs(was)) {
            return new Transition.Unchanged();
        }
        Broker broker = addTo(catalog, draft, null);
        Node known = node != null ? node : Node.first(nodeId);
        draft.put(known.joined(draft.version(), name, heapBytes, known.membership()));
        String summary = "Registered the broker %s in %s. It keeps messages for %s."
                .formatted(name, cluster, Formatting.duration(retentionMs));
        return draft.showing(was, broker).finish(Action.REGISTER_BROKER, name, summary);
    }

    /** A data directory holds one broker's messages, and no two that hold the same have one brokerId. */
    void checkName(Catalog catalog, List<Node> leaving) {
        Node node = catalog.findNode(nodeId);
        if (node != null && node.broker() != null && !node.broker().equals(name)) {
            throw ErrorCode.INVALID_REQUEST.exception("""
                    This data directory holds the messages of %s, but brokerName is %s. \
                    Set brokerName=%s, or use another storePathRootDir.\
                    """.formatted(node.broker(), name, node.broker()));
        }
        ReplicaSet replicas = catalog.replicasOf(name);
        if (replicas.find(nodeId) == null && replicas.replicas().size() - leaving.size() >= ReplicaSet.MAX_REPLICAS) {
            throw ErrorCode.LIMIT_REACHED.exception(
                    "A broker may have up to " + ReplicaSet.MAX_REPLICAS + " replicas.");
        }
        catalog.members()
                .filter(other -> name.equals(other.broker()) && !other.id().equals(nodeId) && !leaving.contains(other))
                .filter(other -> brokerIdOf(replicas.find(other.id())) == brokerId)
                .findAny()
                .map(other -> other.member().address())
                .ifPresent(address -> {
                    throw ErrorCode.INVALID_REQUEST.exception("""
                        The broker %s is the node at %s. Give this node a brokerName of its own, \
                        or another brokerId to make it a replica. \
                        If that one is gone for good, first run: sluice node remove %s\
                        """.formatted(name, address, address));
                });
    }

    /** Puts the broker's record, unless it is unchanged, and any system topic that it lacks. */
    Broker addTo(Catalog catalog, Draft draft, @Nullable ReplicaSet changed) {
        draft.ignoreHeapLimit();
        SystemTopics.on(cluster, name, catalog.policy().template())
                .forEach((topic, queues) -> place(catalog, draft, topic, queues));
        Broker was = catalog.findBroker(name);
        if (was != null && isAs(was) && changed == null) {
            return was;
        }
        Broker broker = new Broker(
                name,
                draft.version(),
                cluster,
                retentionMs,
                logPolicy,
                was == null ? Broker.Kind.NORMAL : was.kind(),
                was == null ? Broker.Mode.READ_WRITE : was.mode(),
                changed == null ? catalog.replicasOf(name) : changed);
        draft.put(broker);
        return broker;
    }

    private static int brokerIdOf(ReplicaSet.@Nullable Replica replica) {
        return replica == null ? 0 : replica.brokerId();
    }

    private boolean isAs(Broker broker) {
        return broker.cluster().equals(cluster)
                && broker.retentionMs() == retentionMs
                && logPolicy.equals(broker.logPolicy());
    }

    /** A user's topic that already has the name of a new cluster or broker is left as it is. */
    private void place(Catalog catalog, Draft draft, String topicName, Queues queues) {
        Topic topic = catalog.findTopic(topicName);
        if (topic == null) {
            draft.addTopic(topicName, Topic.Origin.SYSTEM, Map.of(name, queues), null, Profile.NONE, "");
        } else if (topic.origin() == Topic.Origin.SYSTEM && !topic.placement().containsKey(name)) {
            Map<String, Queues> placement = new HashMap<>(topic.placement());
            placement.put(name, queues);
            draft.put(topic.changed(draft.version(), placement, null));
        }
    }
}
