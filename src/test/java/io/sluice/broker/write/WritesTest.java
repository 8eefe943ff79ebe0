package io.sluice.broker.write;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.heap.HeapLimit;
import io.sluice.store.log.Write;
import io.sluice.testing.Stub;
import io.vertx.core.Context;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class WritesTest {
    /** Its context never runs anything, so every write stays in flight. */
    private final LogPort stalled = new LogPort(null, Stub.of(Context.class, Map.of()));

    @Test
    void aConnectionIsHeldAtItsOwnLimitOrTheBrokers() {
        assertThat(isHeld(0, (8 << 20) - 1)).isFalse();
        assertThat(isHeld(0, 8 << 20)).isTrue();
        long othersBytes = HeapLimit.WRITES_IN_FLIGHT.max() - (1 << 20);
        assertThat(isHeld(othersBytes, (1 << 20) - 1)).isFalse();
        assertThat(isHeld(othersBytes, 1 << 20)).isTrue();
    }

    private boolean isHeld(long othersBytes, int ownBytes) {
        AtomicBoolean held = new AtomicBoolean();
        new Writes(stalled, new AtomicLong(othersBytes), () -> held.set(true), () -> {})
                .submit(new Write.Barrier(), ownBytes - 1024);
        return held.get();
    }
}
