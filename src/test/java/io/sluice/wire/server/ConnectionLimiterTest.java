package io.sluice.wire.server;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.heap.HeapLimit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ConnectionLimiterTest {
    @Test
    void aNodeTakesOnlyAsManyConnectionsAsItsHeapAllows() {
        ConnectionLimiter limiter = new ConnectionLimiter(Integer.MAX_VALUE, 120, null);

        assertThat(IntStream.range(0, HeapLimit.CONNECTIONS.max())).allMatch(i -> limiter.enter("host " + i % 7));
        assertThat(limiter.enter("another")).isFalse();

        limiter.leave("host 0");
        assertThat(limiter.enter("another")).isTrue();
    }
}
