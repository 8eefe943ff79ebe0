package io.sluice.catalog;

import io.sluice.model.Permission;
import io.sluice.model.Queues;
import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A topic.
 *
 * @param id never reused
 * @param placement its queues on each broker, in the order of the brokers' names
 * @param retentionMs null if it keeps messages as long as its brokers do
 */
public record Topic(
        long id,
        String name,
        long version,
        Origin origin,
        Map<String, Queues> placement,
        @Nullable Long retentionMs,
        long createdAtMs,
        String createdBy) {

    /** How a topic came to be. */
    public enum Origin {
        SYSTEM,
        /** By a first send. */
        AUTOMATIC,
        MANUAL
    }

    public Topic {
        placement = Collections.unmodifiableMap(new TreeMap<>(placement));
    }

    public long queueCount() {
        return placement.values().stream().mapToLong(Queues::count).sum();
    }

    /** Its queues on one of its brokers as routes show them, which the broker's mode may restrict. */
    public Queues routedOn(Broker broker) {
        Queues placed = Objects.requireNonNull(placement.get(broker.name()));
        Permission allowed = switch (broker.mode()) {
            case READ_WRITE -> placed.permission();
            case READ_ONLY -> placed.permission().canRead() ? Permission.READ : Permission.NONE;
            case DISABLED -> Permission.NONE;
        };
        return new Queues(placed.readQueues(), placed.writeQueues(), allowed);
    }

    public Topic changed(long newVersion, Map<String, Queues> newPlacement, @Nullable Long newRetentionMs) {
        return new Topic(id, name, newVersion, origin, newPlacement, newRetentionMs, createdAtMs, createdBy);
    }
}
