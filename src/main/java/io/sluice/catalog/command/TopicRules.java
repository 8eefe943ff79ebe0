package io.sluice.catalog.command;

import io.sluice.catalog.Broker;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.SystemTopics;
import io.sluice.catalog.Topic;
import io.sluice.catalog.command.Transition.Refused;
import io.sluice.model.ErrorCode;
import io.sluice.model.Names;
import io.sluice.model.SluiceException;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The checks that several commands share. */
public final class TopicRules {
    private static final long MIN_RETENTION_MS = 1000;

    private TopicRules() {}

    /** Null if a new topic may have this name. */
    public static @Nullable Refused checkNew(String name) {
        try {
            Names.checkTopic(name);
        } catch (SluiceException e) {
            return Refused.of(e);
        }
        if (SystemTopics.hasReservedPrefix(name)) {
            return new Refused(
                    ErrorCode.RESERVED_NAME,
                    "The topic '" + name + "' cannot be created: rmq_sys_, %RETRY% and %DLQ% begin reserved names.");
        }
        return null;
    }

    static void checkRetention(Catalog catalog, Set<String> brokers, @Nullable Long retentionMs) {
        for (String name : brokers) {
            Broker broker = Objects.requireNonNull(catalog.findBroker(name));
            if (retentionMs != null && (retentionMs < MIN_RETENTION_MS || retentionMs > broker.retentionMs())) {
                throw ErrorCode.INVALID_REQUEST.exception(
                        "A topic's retention must be from 1s to %s, which is how long %s keeps messages (%s)."
                                .formatted(
                                        Formatting.duration(broker.retentionMs()), broker.name(), "fileReservedTime"));
            }
        }
    }

    /** For one more topic. They are counted only near the cap. */
    static boolean hasRoom(Catalog catalog) {
        int most = catalog.governance().limits().maxTopics();
        return catalog.topics().size() < most || catalog.usersTopics().count() < most;
    }

    static Refused isSystem(Topic topic, String verb) {
        return new Refused(
                ErrorCode.RESERVED_NAME, "'%s' is a system topic, and cannot be %s.".formatted(topic.name(), verb));
    }
}
