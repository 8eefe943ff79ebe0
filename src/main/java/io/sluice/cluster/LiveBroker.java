package io.sluice.cluster;

import io.sluice.model.Address;
import java.util.Map;

/**
 * A broker that is serving.
 *
 * @param nodeId of its master
 * @param listeners its addresses for clients on other networks, by name
 * @param epoch higher at each start, so that what an earlier run left behind loses
 */
public record LiveBroker(
        String cluster, String name, String nodeId, Address address, Map<String, Address> listeners, long epoch) {

    /** A broker without that listener gives its usual address. */
    public Address addressFor(String listener) {
        return listeners.getOrDefault(listener, address);
    }
}
