package io.sluice.cluster;

import io.sluice.model.Address;

/**
 * The node that is a broker's master, or is about to be.
 *
 * @param address of its {@code clusterPort}
 * @param epoch as in {@link LiveBroker}
 */
public record MasterNode(String broker, String nodeId, Address address, long epoch) {}
