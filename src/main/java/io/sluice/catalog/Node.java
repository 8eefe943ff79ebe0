package io.sluice.catalog;

import io.sluice.config.QueueRule;
import io.sluice.model.Permission;
import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A node that has joined the cluster, identified by its data directory.
 *
 * @param broker its own, which its {@code brokerName} names; null if it has never had that role
 * @param heapBytes its maximum heap when it last started; 0 if that is not known
 * @param settings what its own settings said when it last read them
 * @param membership null while it is standalone
 * @param overrides what operators have set in place of its own settings, by key
 */
public record Node(
        String id,
        long version,
        @Nullable String broker,
        long heapBytes,
        Settings settings,
        @Nullable Membership membership,
        Map<String, String> overrides) {

    public Node {
        overrides = Collections.unmodifiableMap(new TreeMap<>(overrides));
    }

    /** The cluster-wide values in a node's settings. Each is null if it was not given. */
    public record Settings(
            @Nullable Boolean autoCreate,
            @Nullable QueueRule queueRule,
            @Nullable Integer readQueues,
            @Nullable Integer writeQueues,
            @Nullable Permission permission,
            @Nullable Boolean autoCreateGroups,
            @Nullable Integer replicationFactor) {

        public static final Settings NONE = new Settings(null, null, null, null, null, null, null);
    }

    /** A node of which nothing is known yet. */
    public static Node first(String id) {
        return new Node(id, 0, null, 0, Settings.NONE, null, Map.of());
    }

    /** Throws if the node is standalone. */
    public Membership member() {
        return Objects.requireNonNull(membership);
    }

    public boolean votes() {
        return membership != null && membership.votes();
    }

    /** A node that starts without the broker role still holds its broker's messages. */
    public Node joined(
            long newVersion, @Nullable String asBroker, long newHeapBytes, @Nullable Membership newMembership) {
        return new Node(
                id, newVersion, asBroker != null ? asBroker : broker, newHeapBytes, settings, newMembership, overrides);
    }

    public Node withIncarnation(long newVersion, long incarnation) {
        return with(newVersion, member().withIncarnation(incarnation));
    }

    public Node with(long newVersion, Membership changed) {
        return new Node(id, newVersion, broker, heapBytes, settings, changed, overrides);
    }

    public Node withSettings(long newVersion, Settings newSettings) {
        return new Node(id, newVersion, broker, heapBytes, newSettings, membership, overrides);
    }

    public Node withOverrides(long newVersion, Map<String, String> newOverrides) {
        return new Node(id, newVersion, broker, heapBytes, settings, membership, newOverrides);
    }

    /** For people. */
    public String name() {
        return broker != null
                ? broker
                : membership != null ? membership.address().toString() : id;
    }

    /** Whether this is its id, its broker's name or its address. */
    public boolean isCalled(String name) {
        return name.equals(id)
                || name.equals(broker)
                || (membership != null && name.equals(membership.address().toString()));
    }
}
