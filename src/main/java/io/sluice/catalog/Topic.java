package io.sluice.catalog;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.sluice.catalog.common.Profile;
import io.sluice.catalog.common.TopicSettings;
import io.sluice.model.Permission;
import io.sluice.model.Queues;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A topic.
 *
 * @param id never reused
 * @param placement its queues on each broker, in the order of the brokers' names, with those that are being removed
 * @param shrinks by broker, for those that are to have fewer queues
 * @param retentionMs null if it keeps messages as long as its brokers do
 */
public record Topic(
        long id,
        String name,
        long version,
        Origin origin,
        Map<String, Queues> placement,
        Map<String, Shrink> shrinks,
        @Nullable Long retentionMs,
        long createdAtMs,
        String createdBy,
        @JsonProperty("birth") CreationInfo creation,
        Profile profile) {

    /** How a topic came to be. */
    public enum Origin {
        SYSTEM,
        /** By a first send. */
        AUTOMATIC,
        MANUAL,
        /** By granting a request. */
        APPROVED
    }

    public Topic {

        placement = Collections.unmodifiableMap(new TreeMap<>(placement));
        shrinks = shrinks.isEmpty() ? Map.of() : Collections.unmodifiableMap(new TreeMap<>(shrinks));
    }

    /** Its queues on one of its brokers as routes show them, which a shrink and the broker's mode may restrict. */
    public Queues routedOn(Broker broker) {
        Queues offered = offeredOn(broker.name());
        return switch (broker.mode()) {
            case READ_WRITE -> offered;
            case READ_ONLY -> readOnly(offered);
            case DISABLED -> new Queues(offered.readQueues(), offered.writeQueues(), Permission.NONE);
        };
    }

    /** The same whatever the broker's mode: queues that are being removed are read, and no longer written. */
    public Queues offeredOn(String broker) {
        Queues placed = Objects.requireNonNull(placement.get(broker));
        Shrink shrink = shrinks.get(broker);
        if (shrink == null) {
            return placed;
        }
        return shrink.leavesBroker()
                ? readOnly(placed)
                : new Queues(placed.readQueues(), shrink.writeQueues(), placed.permission());
    }

    /** Its queues on a broker once the shrink there, if any, is done. Null if it will have none. */
    public @Nullable Queues intendedOn(String broker) {
        Queues placed = placement.get(broker);
        Shrink shrink = shrinks.get(broker);
        if (placed == null || shrink == null) {
            return placed;
        }
        return shrink.leavesBroker()
                ? null
                : new Queues(shrink.readQueues(), shrink.writeQueues(), placed.permission());
    }

    /** The placement once every shrink is done, as a copy to edit. It is never empty. */
    public Map<String, Queues> intended() {
        Map<String, Queues> intended = new TreeMap<>();
        placement.keySet().forEach(broker -> intended.compute(broker, (name, none) -> intendedOn(name)));
        return intended;
    }

    /** Sets the placement at once. For one that may have fewer queues, use {@link #movedTo}. */
    public Topic changed(long newVersion, Map<String, Queues> newPlacement, @Nullable Long newRetentionMs) {
        return new Topic(
                id,
                name,
                newVersion,
                origin,
                newPlacement,
                shrinks,
                newRetentionMs,
                createdAtMs,
                createdBy,
                creation,
                profile);
    }

    public TopicSettings settings() {
        return new TopicSettings(retentionMs, profile);
    }

    public Topic described(Profile newProfile) {
        return new Topic(
                id,
                name,
                version,
                origin,
                placement,
                shrinks,
                retentionMs,
                createdAtMs,
                createdBy,
                creation,
                newProfile);
    }

    /** Queues that are added open at once. Those that are taken away stay, under a shrink. */
    public Topic movedTo(long newVersion, Map<String, Queues> wanted, long nowMs) {
        Map<String, Queues> held = new HashMap<>(wanted);
        Map<String, Shrink> begun = new HashMap<>();
        placement.forEach((broker, now) -> {
            Queues goal = wanted.get(broker);
            Shrink shrink = goal == null
                    ? shrinkTo(broker, 0, 0, newVersion, nowMs)
                    : shrinkTo(broker, goal.readQueues(), goal.writeQueues(), newVersion, nowMs);
            boolean removes = shrink.count() < now.count();
            if (removes || shrink.writeQueues() < now.writeQueues()) {
                begun.put(broker, shrink);
                held.put(
                        broker,
                        new Queues(
                                removes ? now.count() : shrink.readQueues(),
                                Math.max(now.writeQueues(), shrink.writeQueues()),
                                Objects.requireNonNullElse(goal, now).permission()));
            }
        });
        return new Topic(
                id, name, newVersion, origin, held, begun, retentionMs, createdAtMs, createdBy, creation, profile);
    }

    /** Ends the shrink on a broker by removing its queues. */
    public Topic shrunkOn(long newVersion, String broker) {
        Map<String, Queues> held = new HashMap<>(placement);
        held.compute(broker, (same, was) -> intendedOn(broker));
        Map<String, Shrink> left = new HashMap<>(shrinks);
        left.remove(broker);
        return new Topic(
                id, name, newVersion, origin, held, left, retentionMs, createdAtMs, createdBy, creation, profile);
    }

    /** A shrink whose counts stay the same goes on undisturbed. */
    private Shrink shrinkTo(String broker, int read, int write, long index, long nowMs) {
        Shrink running = shrinks.get(broker);
        return running != null && running.readQueues() == read && running.writeQueues() == write
                ? running
                : new Shrink(read, write, index, nowMs);
    }

    private static Queues readOnly(Queues queues) {
        Permission permission = queues.permission().canRead() ? Permission.READ : Permission.NONE;
        return new Queues(queues.readQueues(), queues.writeQueues(), permission);
    }
}
