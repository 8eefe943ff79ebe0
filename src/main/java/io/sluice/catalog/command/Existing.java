package io.sluice.catalog.command;

import io.sluice.catalog.Broker;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.Group;
import io.sluice.catalog.GroupTopics;
import io.sluice.catalog.Node;
import io.sluice.catalog.Subscription;
import io.sluice.catalog.Topic;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.model.Text;

/** Finds a record that a request names, or throws the refusal that says it is not there. */
public final class Existing {
    private Existing() {}

    public static Broker broker(Catalog catalog, String name) {
        Broker broker = catalog.findBroker(name);
        if (broker == null) {
            throw ErrorCode.NO_SUCH_BROKER.exception("There is no broker " + Text.quote(name) + ".");
        }
        return broker;
    }

    /** A node that has joined a cluster. */
    static Node member(Catalog catalog, String id) {
        Node node = catalog.findNode(id);
        if (node == null || node.membership() == null) {
            throw noSuchNode(id);
        }
        return node;
    }

    public static Group group(Catalog catalog, String name) {
        Group group = catalog.findGroup(name);
        if (group == null) {
            throw noSuchGroup(name);
        }
        return group;
    }

    public static Topic topic(Catalog catalog, String name) {
        Topic topic = catalog.findTopic(name);
        if (topic != null) {
            return topic;
        }
        if (GroupTopics.find(catalog, name) != null) {
            throw ErrorCode.NO_SUCH_TOPIC.exception(
                    "The topic '%s' is part of its group, and has no record of its own. See 'sluice group show'."
                            .formatted(name));
        }
        throw noSuchTopic(name);
    }

    public static Subscription subscription(Catalog catalog, Group group, Topic topic) {
        Subscription subscription = catalog.subscriptions().find(group.id(), topic.id());
        if (subscription == null) {
            throw ErrorCode.NO_SUCH_SUBSCRIPTION.exception(
                    "The group '%s' does not subscribe to the topic '%s'.".formatted(group.name(), topic.name()));
        }
        return subscription;
    }

    public static SluiceException noSuchGroup(String name) {
        return ErrorCode.NO_SUCH_GROUP.exception("There is no group " + Text.quote(name) + ".");
    }

    public static SluiceException noSuchTopic(String name) {
        return ErrorCode.NO_SUCH_TOPIC.exception("There is no topic " + Text.quote(name) + ".");
    }

    public static SluiceException noSuchNode(String name) {
        return ErrorCode.NO_SUCH_NODE.exception("The cluster has no node " + Text.quote(name) + ".");
    }
}
