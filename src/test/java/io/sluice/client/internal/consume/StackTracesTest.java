package io.sluice.client.internal.consume;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class StackTracesTest {
    @Test
    void threadsBeyondOneMibAreLeftOutAndThatIsSaid() {
        StackTraceElement[] frames = {new StackTraceElement("Deep", "x".repeat(100_000), null, 1)};
        Map<Thread, StackTraceElement[]> threads = IntStream.range(10, 21)
                .mapToObj(i -> new Thread(() -> {}, "worker-" + i))
                .collect(Collectors.toMap(thread -> thread, thread -> frames));

        assertThat(StackTraces.of(threads))
                .hasSizeLessThanOrEqualTo(1 << 20)
                .contains("\"worker-19\" NEW")
                .doesNotContain("worker-20")
                .endsWith("left out.\n");
    }
}
