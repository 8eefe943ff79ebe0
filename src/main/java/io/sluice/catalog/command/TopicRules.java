package io.sluice.catalog.command;

import io.sluice.catalog.Catalog;
import io.sluice.catalog.SystemTopics;
import io.sluice.catalog.Topic;
import io.sluice.model.ErrorCode;
import io.sluice.model.Names;

/** The checks that several commands share. */
final class TopicRules {

    private TopicRules() {}

    static void checkNew(String name) {
        Names.checkTopic(name);
        if (SystemTopics.hasReservedPrefix(name)) {
            throw ErrorCode.RESERVED_NAME.exception(
                    "The topic '" + name + "' cannot be created: rmq_sys_, %RETRY% and %DLQ% begin reserved names.");
        }
    }

    static void checkAbsent(Catalog catalog, String name) {
        if (catalog.findTopic(name) != null) {
            throw ErrorCode.TOPIC_EXISTS.exception("The topic '" + name + "' already exists.");
        }
    }

    /** For one more topic. They are counted only near the cap. */
    static boolean hasRoom(Catalog catalog) {
        int most = catalog.governance().limits().maxTopics();
        return catalog.topics().size() < most || catalog.usersTopics().count() < most;
    }

    static void checkIsNotSystem(Topic topic, String verb) {
        if (topic.origin() == Topic.Origin.SYSTEM) {
            throw ErrorCode.RESERVED_NAME.exception(
                    "'%s' is a system topic, and cannot be %s.".formatted(topic.name(), verb));
        }
    }
}
