package io.sluice.ops.view;

import io.sluice.catalog.ReplicaSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The nodes that hold a broker's log. Each is named by the address of its {@code clusterPort}.
 *
 * @param master null if there is none
 * @param wanted how many replicas should be in sync
 * @param trouble why its queues are down or its sends refused, and what can be done
 */
public record ReplicationView(
        @Nullable String master,
        int epoch,
        int wanted,
        List<Replica> replicas,
        @Nullable String trouble) {
    /**
     * @param own whether this is the broker that its node's {@code brokerName} names
     * @param move null unless it is being added or removed
     * @param lagBytes null unless the master has answered, and has heard from it
     */
    public record Replica(
            String node,
            int brokerId,
            boolean own,
            @Nullable String zone,
            ReplicaSet.Standing standing,
            ReplicaSet.@Nullable Move move,
            @Nullable Long lagBytes) {}
}
