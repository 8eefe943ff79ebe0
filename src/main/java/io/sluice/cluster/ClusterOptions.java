package io.sluice.cluster;

import io.sluice.config.Role;
import io.sluice.model.Address;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A node's own settings for its cluster. A node is known by the address of its {@code clusterPort}.
 *
 * @param bindHost to listen on, and to connect from
 * @param address where other nodes reach this one
 * @param seeds the {@code clusterMembers}, among which this node appears as {@code address} if it is one of them
 * @param zone null if the settings name none
 * @param secret null if nodes do not authenticate each other
 */
public record ClusterOptions(
        String bindHost,
        Address address,
        List<Address> seeds,
        List<Role> roles,
        @Nullable String zone,
        @Nullable ClusterSecret secret) {
    public boolean isSeed() {
        return seeds.contains(address);
    }
}
