package io.sluice.cluster.share;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.hazelcast.core.Hazelcast;
import com.hazelcast.core.HazelcastInstance;
import io.sluice.catalog.Catalog;
import io.sluice.cluster.ClusterOptions;
import io.sluice.cluster.LiveBroker;
import io.sluice.cluster.Serving;
import io.sluice.model.Address;
import io.sluice.testing.TestPorts;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;

/** A Hazelcast member that stops or stalls is replaced, and gets this node's entries again. */
class RouteMapsTest {
    private static final LiveBroker BROKER =
            new LiveBroker("main", "a", "node-a", new Address("127.0.0.1", 1), Map.of(), 1);
    private static final Duration PATIENCE = Duration.ofSeconds(90);

    private final UUID clusterId = UUID.randomUUID();

    @Test
    void aMemberThatStopsOrStallsIsReplaced() {
        Address own = new Address("127.0.0.1", TestPorts.pick());
        ClusterOptions cluster = new ClusterOptions("127.0.0.1", own, List.of(own), List.of(), null, null);
        Serving serving = new Serving(Catalog.EMPTY);

        try (RouteMaps maps = new RouteMaps(
                new RouteMaps.Options(cluster, clusterId, Duration.ofSeconds(8)),
                serving,
                new LivenessTable(serving))) {
            maps.ownBrokers.put("a", BROKER);
            maps.start();
            HazelcastInstance first = awaitAnotherThan(null);

            first.getLifecycleService().terminate();
            HazelcastInstance second = awaitAnotherThan(first);

            // Hazelcast lets the removal of a locked entry wait for ever.
            second.getMap("sluice.brokers").lock("a");
            maps.ownBrokers.remove("a");
            maps.ownBrokers.put("b", BROKER);
            maps.write();
            awaitAnotherThan(second);
            assertThat(second.getLifecycleService().isRunning()).isFalse();
        }
    }

    private HazelcastInstance awaitAnotherThan(HazelcastInstance earlier) {
        return await().atMost(PATIENCE)
                .ignoreExceptions()
                .until(
                        () -> Hazelcast.getAllHazelcastInstances().stream()
                                .filter(each -> !each.equals(earlier)
                                        && each.getLifecycleService().isRunning())
                                .filter(each ->
                                        each.getConfig().getClusterName().endsWith(clusterId.toString()))
                                .findAny()
                                .orElseThrow(),
                        member -> member.getMap("sluice.brokers").size() == 1);
    }
}
