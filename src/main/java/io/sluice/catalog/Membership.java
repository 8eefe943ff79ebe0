package io.sluice.catalog;

import io.sluice.config.Role;
import io.sluice.model.Address;
import java.util.List;

/**
 * A node's place in a cluster.
 *
 * @param address of its {@code clusterPort}
 * @param run the index of the change by which it last joined, so higher at each start
 * @param seat its name as a voter, or {@link #NO_SEAT}. It is the index of the change that gave it the vote. A voter
 *     that may have forgotten what it promised takes a new seat, so that nobody counts on the old one.
 */
public record Membership(Address address, List<Role> roles, long run, long seat) {
    public static final long NO_SEAT = 0;
    public static final int MAX_VOTERS = 5;

    public boolean votes() {
        return seat != NO_SEAT;
    }

    public Membership inSeat(long newSeat) {
        return new Membership(address, roles, run, newSeat);
    }
}
