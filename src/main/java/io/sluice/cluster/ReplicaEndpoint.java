package io.sluice.cluster;

import io.sluice.catalog.Catalog;
import io.sluice.catalog.ReplicaSet;
import io.sluice.model.Address;
import java.util.Map;
import java.util.Objects;

/**
 * Where a replica listens for its broker's clients, whether or not it is the master. It has no liveness lease: routes
 * show it while it is in sync.
 *
 * @param index of a catalog in which the node has this replica. Of two entries, the higher wins.
 * @param addresses by listener; the usual one's name is empty
 */
public record ReplicaEndpoint(String broker, String nodeId, long index, Map<String, Address> addresses) {
    public Address addressFor(String listener) {
        return Objects.requireNonNull(addresses.getOrDefault(listener, addresses.get("")));
    }

    /** Whether the catalog has since dropped the replica, or its node has started again. */
    public boolean isObsoleteIn(Catalog catalog) {
        ReplicaSet.Replica replica = catalog.replicasOf(broker).find(nodeId);
        return catalog.index() >= index && (replica == null || replica.run() > index);
    }
}
