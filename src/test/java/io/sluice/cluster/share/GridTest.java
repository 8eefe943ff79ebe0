package io.sluice.cluster.share;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.catalog.Catalog;
import io.sluice.cluster.ClusterOptions;
import io.sluice.model.Address;
import io.sluice.testing.TestPorts;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class GridTest {
    @Test
    void aValueOfAClassThatIsNotAllowedIsNeverDeserialized() throws IOException {
        Address address = new Address("127.0.0.1", TestPorts.pick());
        ClusterOptions options = new ClusterOptions("127.0.0.1", address, List.of(address), List.of(), null, null);
        try (Grid grid = new Grid(options, Duration.ofSeconds(30))) {
            grid.join(UUID.randomUUID(), Catalog.EMPTY);
            @SuppressWarnings("unchecked")
            Map<String, Object> map = (Map<String, Object>) (Map<String, ?>) grid.onMap("test", found -> found);
            map.put("bytes", new byte[] {1});
            map.put("java", Path.of("file").toFile());

            assertThat(map.get("bytes")).isEqualTo(new byte[] {1});
            assertThatThrownBy(() -> map.get("java")).hasMessageContaining("java.io.File is not allowed");
            assertThatThrownBy(() -> map.put("compact", address)).hasStackTraceContaining("zero configuration");
        }
    }
}
