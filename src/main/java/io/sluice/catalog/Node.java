package io.sluice.catalog;

import io.sluice.config.QueueRule;
import io.sluice.model.Permission;
import org.jspecify.annotations.Nullable;

/**
 * A data directory that has joined.
 *
 * @param broker whose messages it holds
 * @param settings what its own settings said at its last start
 */
public record Node(String id, long version, String broker, Settings settings) {
    /** The cluster-wide values in a node's settings. Each is null if it was not given. */
    public record Settings(
            @Nullable Boolean autoCreate,
            @Nullable QueueRule queueRule,
            @Nullable Integer readQueues,
            @Nullable Integer writeQueues,
            @Nullable Permission permission) {

        public static final Settings NONE = new Settings(null, null, null, null, null);
    }
}
