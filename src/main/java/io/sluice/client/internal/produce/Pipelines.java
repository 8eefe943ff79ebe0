package io.sluice.client.internal.produce;

import io.sluice.client.internal.loop.Loop;
import io.sluice.client.internal.net.Network;
import io.sluice.model.Address;
import java.util.HashMap;
import java.util.Map;

/** A producer's pipelines: one for each broker that any of its topics is on. */
final class Pipelines {
    private final Loop loop;
    private final Network network;
    private final Map<Address, Pipeline> byAddress = new HashMap<>();

    Pipelines(Loop loop, Network network) {
        this.loop = loop;
        this.network = network;
    }

    Pipeline join(Address address, BrokerLanes user) {
        Pipeline pipeline = byAddress.computeIfAbsent(address, key -> new Pipeline(loop, network, key));
        pipeline.add(user);
        return pipeline;
    }

    void leave(Pipeline pipeline, BrokerLanes user) {
        pipeline.remove(user);
        if (!pipeline.hasUsers()) {
            byAddress.remove(pipeline.address());
            pipeline.close();
        }
    }
}
