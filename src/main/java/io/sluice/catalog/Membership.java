package io.sluice.catalog;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.sluice.config.Role;
import io.sluice.model.Address;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A node's address, roles and vote in a cluster.
 *
 * @param address of its {@code clusterPort}
 * @param run the index of the change by which it last joined, so higher at each start
 * @param incarnation its name as a voter, or {@link #NO_VOTE}. It is the index of the change that gave it the vote. A
 *     voter that may have forgotten what it promised takes a new incarnation, so that nobody counts on the old one.
 * @param zone null if its settings name none
 * @param condition why it should not be a master, as it has reported in this run
 * @param departure null unless an operator wants its replicas moved away
 */
public record Membership(
        Address address,
        List<Role> roles,
        long run,
        @JsonProperty("seat") long incarnation,
        @Nullable String zone,
        @Nullable Condition condition,
        @Nullable Departure departure) {
    public static final long NO_VOTE = 0;
    public static final int MAX_VOTERS = 5;

    public enum Condition {
        DISK_FULL,
        STOPPING
    }

    public enum Departure {
        DRAINING,
        /** As {@code DRAINING}, and it is forgotten once it holds no replica and has stopped. */
        REMOVING
    }

    public boolean votes() {
        return incarnation != NO_VOTE;
    }

    public Membership withIncarnation(long newIncarnation) {
        return new Membership(address, roles, run, newIncarnation, zone, condition, departure);
    }

    public Membership withCondition(@Nullable Condition next) {
        return new Membership(address, roles, run, incarnation, zone, next, departure);
    }

    public Membership withDeparture(@Nullable Departure next) {
        return new Membership(address, roles, run, incarnation, zone, condition, next);
    }
}
