package io.sluice.ops.view;

import io.sluice.catalog.Membership;
import io.sluice.catalog.common.Versioned;
import io.sluice.config.Role;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A node of a cluster.
 *
 * @param address of its {@code clusterPort}
 * @param replicas the brokers that it holds a replica of
 * @param masters those that it is the master of
 * @param condition why it should not be a master, as it last reported
 * @param departure null unless its replicas are being moved away, or have been
 * @param present whether it is following the catalog; null if there is no leader to ask
 * @param answers only while there is no leader: whether it answers the node that was asked
 * @param catalogIndex of its copy, if it is present
 */
public record NodeView(
        String address,
        String id,
        long version,
        List<Role> roles,
        @Nullable String broker,
        @Nullable String zone,
        List<String> replicas,
        List<String> masters,
        Membership.@Nullable Condition condition,
        Membership.@Nullable Departure departure,
        Vote vote,
        @Nullable Boolean present,
        @Nullable Boolean answers,
        @Nullable Long catalogIndex)
        implements Versioned {

    public enum Vote {
        NONE,
        /** It has been given a vote, which will count once it has caught up. */
        JOINING,
        VOTER,
        LEADER
    }

    /**
     * @param items none on a standalone node
     * @param warning what is wrong with the voters, if anything
     */
    public record Listing(
            List<NodeView> items,
            @Nullable String leader,
            @Nullable String warning) {}
}
