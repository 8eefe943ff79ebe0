package io.sluice.client.internal.produce;

import io.sluice.client.internal.loop.Loop;
import io.sluice.client.internal.net.Network;
import io.sluice.model.Address;
import io.sluice.model.Compression;
import java.util.HashMap;
import java.util.Map;

/** A producer's pipelines: one for each broker that any of its topics is on. */
final class Pipelines {
    /** With the name, because another broker may take over an address, and must not get this one's batches. */
    record Target(String broker, Address address) {}

    private final Loop loop;
    private final Network network;
    private final Compression compression;
    private final Map<Target, Pipeline> byTarget = new HashMap<>();

    Pipelines(Loop loop, Network network, Compression compression) {
        this.compression = compression;
        this.loop = loop;
        this.network = network;
    }

    Pipeline join(Address address, BrokerAccumulators user) {
        Pipeline pipeline = byTarget.computeIfAbsent(
                new Target(user.name(), address),
                target -> new Pipeline(loop, network, address, compression, () -> quickestMsBesides(target)));
        pipeline.add(user);
        return pipeline;
    }

    void leave(Pipeline pipeline, BrokerAccumulators user) {
        pipeline.remove(user);
        if (!pipeline.hasUsers()) {
            byTarget.remove(new Target(user.name(), pipeline.address()));
            pipeline.close();
        }
    }

    private double quickestMsBesides(Target target) {
        return byTarget.entrySet().stream()
                .filter(entry -> !entry.getKey().equals(target))
                .mapToDouble(entry -> entry.getValue().latency().usualMs())
                .filter(Double::isFinite)
                .min()
                .orElse(0);
    }
}
