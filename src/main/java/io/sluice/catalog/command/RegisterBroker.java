package io.sluice.catalog.command;

import io.sluice.catalog.AuditEntry.Action;
import io.sluice.catalog.Broker;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.Cause;
import io.sluice.catalog.Node;
import io.sluice.catalog.SystemTopics;
import io.sluice.catalog.Topic;
import io.sluice.model.ErrorCode;
import io.sluice.model.Queues;
import java.util.HashMap;
import java.util.Map;

/** Run at each start: makes the catalog know this node's broker, and gives the broker its system topics. */
public record RegisterBroker(String nodeId, String name, String cluster, long retentionMs, Cause cause)
        implements Command {

    @Override
    public Transition applyTo(Catalog catalog) {
        Node node = catalog.findNode(nodeId);
        if (node != null && !node.broker().equals(name)) {
            return new Transition.Refused(ErrorCode.INVALID_REQUEST, """
                    This data directory holds the messages of %s, but brokerName is %s. \
                    Set brokerName=%s, or use another storePathRootDir.\
                    """.formatted(node.broker(), name, node.broker()));
        }
        Broker was = catalog.findBroker(name);
        if (node != null && was != null && was.cluster().equals(cluster) && was.retentionMs() == retentionMs) {
            return new Transition.Unchanged();
        }
        Draft draft = new Draft(catalog, cause);
        Broker broker = new Broker(name, draft.version(), cluster, retentionMs);
        draft.put(broker);
        if (node == null) {
            draft.put(new Node(nodeId, draft.version(), name, Node.Settings.NONE));
        }
        SystemTopics.on(cluster, name, catalog.policy().template())
                .forEach((topic, queues) -> place(catalog, draft, topic, queues));
        String summary = "Registered the broker %s in %s. It keeps messages for %s."
                .formatted(name, cluster, TopicRules.describe(retentionMs));
        return draft.showing(was, broker).finish(Action.REGISTER_BROKER, name, summary);
    }

    /** A user's topic that already has the name of a new cluster or broker is left as it is. */
    private void place(Catalog catalog, Draft draft, String topicName, Queues queues) {
        Topic topic = catalog.findTopic(topicName);
        if (topic == null) {
            draft.addTopic(topicName, Topic.Origin.SYSTEM, Map.of(name, queues), null);
        } else if (topic.origin() == Topic.Origin.SYSTEM && !topic.placement().containsKey(name)) {
            Map<String, Queues> placement = new HashMap<>(topic.placement());
            placement.put(name, queues);
            draft.put(topic.changed(draft.version(), placement, null));
        }
    }
}
