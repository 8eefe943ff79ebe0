package io.sluice.catalog;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.sluice.config.Role;
import io.sluice.model.Address;
import java.util.List;

/**
 * A node's address, roles and vote in a cluster.
 *
 * @param address of its {@code clusterPort}
 * @param run the index of the change by which it last joined, so higher at each start
 * @param incarnation its name as a voter, or {@link #NO_VOTE}. It is the index of the change that gave it the vote. A
 *     voter that may have forgotten what it promised takes a new incarnation, so that nobody counts on the old one.
 */
public record Membership(
        Address address,
        List<Role> roles,
        long run,
        @JsonProperty("seat") long incarnation) {
    public static final long NO_VOTE = 0;
    public static final int MAX_VOTERS = 5;

    public boolean votes() {
        return incarnation != NO_VOTE;
    }

    public Membership withIncarnation(long newIncarnation) {
        return new Membership(address, roles, run, newIncarnation);
    }
}
