package io.sluice.broker.operate;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.model.Message;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import org.junit.jupiter.api.Test;

class DueTest {
    private static final InstantSource BROKER = InstantSource.fixed(Instant.ofEpochMilli(1_000_000));
    private static final long WRONG_NOW_MS = 9_000_000;

    @Test
    void aDelayCountsByTheBrokersClockAndATimeStaysAsItIs() {
        Message message = Message.to("orders");

        assertThat(Due.of(message.delay(Duration.ofSeconds(1)), WRONG_NOW_MS).resolve(BROKER))
                .isEqualTo(1_001_000);
        assertThat(Due.of(message.deliverAt(Instant.ofEpochMilli(5000)), WRONG_NOW_MS)
                        .resolve(BROKER))
                .isEqualTo(5000);
        assertThat(Due.of(message, WRONG_NOW_MS).resolve(BROKER)).isZero();
    }
}
