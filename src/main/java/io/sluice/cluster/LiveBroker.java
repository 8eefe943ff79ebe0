package io.sluice.cluster;

import io.sluice.model.Address;

/**
 * A broker that is serving.
 *
 * @param epoch higher at each start, so that what an earlier run left behind loses
 */
public record LiveBroker(String cluster, String name, Address address, int epoch) {}
