package io.sluice.cluster;

import io.sluice.model.Address;
import java.util.Map;
import java.util.Objects;

/**
 * Where a replica that is not the master listens. It has no liveness lease: routes show it while it is in sync.
 *
 * @param masterEpoch the {@link LiveBroker#epoch} of the master that it follows
 * @param addresses by listener; the usual one's name is empty
 */
public record Standby(String broker, String nodeId, long masterEpoch, Map<String, Address> addresses) {
    Address addressFor(String listener) {
        return Objects.requireNonNull(addresses.getOrDefault(listener, addresses.get("")));
    }
}
