package io.sluice.cluster.share;

import static org.assertj.core.api.Assertions.assertThat;

import com.hazelcast.config.MapConfig;
import io.sluice.cluster.ClusterOptions;
import io.sluice.model.Address;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MapBackupsTest {
    @ParameterizedTest
    @ValueSource(strings = {"sluice.brokers", "sluice.queues", "sluice.replicas"})
    void aRouteIsBackedUpAndItsWriteDoesNotWaitForThat(String map) {
        Address own = new Address("127.0.0.1", 5701);
        ClusterOptions options = new ClusterOptions("127.0.0.1", own, List.of(own), List.of(), null, null);

        MapConfig config = GridConfig.of(options, new UUID(0, 0), List.of(own)).findMapConfig(map);

        assertThat(config.getBackupCount()).isZero();
        assertThat(config.getAsyncBackupCount()).isEqualTo(2);
    }
}
