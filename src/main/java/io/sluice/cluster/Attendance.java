package io.sluice.cluster;

import io.sluice.model.Address;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The cluster as its leader sees it.
 *
 * @param voters the seats that count in Raft now, which may be a step behind what the catalog wants
 * @param present the nodes that are following the catalog
 */
public record Attendance(Address leader, List<Long> voters, List<Present> present) {
    /**
     * @param index of its copy of the catalog
     * @param seat the one in which it is running a voter, if any
     */
    public record Present(String nodeId, long index, long seat) {}

    public @Nullable Present find(String nodeId) {
        return present.stream()
                .filter(node -> node.nodeId().equals(nodeId))
                .findAny()
                .orElse(null);
    }

    /** Whether voters in these seats could elect a leader now. */
    public boolean hasMajorityOf(List<Long> seats) {
        return 2
                        * present.stream()
                                .map(Present::seat)
                                .distinct()
                                .filter(seats::contains)
                                .count()
                > seats.size();
    }
}
