package io.sluice.client;

import static io.sluice.testing.Bounds.assertHolds;
import static io.sluice.testing.Bounds.assertLongRange;
import static io.sluice.testing.Bounds.assertRange;
import static io.sluice.testing.Bounds.text;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.client.internal.retry.MemoryLimiter;
import io.sluice.testing.Bounds;
import io.smallrye.mutiny.Uni;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class OptionLimitsTest extends ScriptedTest {
    private static final int HOUR_MS = 3_600_000;
    private static final int DAY_MS = 24 * HOUR_MS;

    @Test
    void clientOptions() {
        ClientOptions options = ClientOptions.of(server.address().toString());

        assertRange(1, 200, length -> options.clientId(text(length)));
        assertRange(1, 64, length -> options.namespace(text(length)));
        assertRange(1, 256, length -> options.credentials(text(length), "key"));
        assertRange(1, 256, length -> options.credentials("user", text(length)));
        assertRange(100, HOUR_MS, ms -> options.routeRefreshInterval(Duration.ofMillis(ms)));
        assertRange(100, HOUR_MS, ms -> options.requestTimeout(Duration.ofMillis(ms)));
        assertRange(0, HOUR_MS, ms -> options.closeTimeout(Duration.ofMillis(ms)));
    }

    @Test
    void producerOptions() {
        ProducerOptions options = ProducerOptions.defaults();
        SluiceProducer producer = client().producer();

        assertRange(1, 600_000, ms -> options.sendTimeout(Duration.ofMillis(ms)));
        assertRange(1, 600_000, ms -> producer.request(order("x"), Duration.ofMillis(ms)));
        assertRange(1 << 10, 8 << 20, options::batchBytes);
        assertLongRange(1 << 10, 1L << 40, options::bufferBytes);
        assertLongRange(0, 1L << 40, options::waitingBytes);
        assertRange(0, 10_000, options::queuesOnCreation);
    }

    @Test
    void consumerOptions() {
        ConsumerOptions options = ConsumerOptions.defaults();

        assertRange(1, 255, length -> options.broadcast(text(length)));
        assertRange(1000, 12 * HOUR_MS, ms -> options.shared(Duration.ofMillis(ms)));
        assertRange(1 << 10, 256 << 20, options::creditBytes);
        assertRange(10, HOUR_MS, ms -> options.commitInterval(Duration.ofMillis(ms)));
        assertRange(1, 10_000_000, options::maxUnacknowledged);
    }

    @Test
    void clientDefaults() {
        ConsumerOptions options = ConsumerOptions.defaults();

        assertRange(0, 1000, options::retries);
        assertRange(1, DAY_MS, ms -> options.backoff(Duration.ofMillis(ms), Duration.ofDays(2)));
        assertRange(1, 7 * DAY_MS, ms -> options.backoff(Duration.ofMillis(1), Duration.ofMillis(ms)));
        assertRange(1, 1024, options::concurrency);
        assertRange(1, 4096, options::consumeBatch);
        assertRange(0, DAY_MS, ms -> options.timeout(Duration.ofMillis(ms)));
    }

    @Test
    void delay() {
        Bounds.assertEdge(
                366L * DAY_MS, 366L * DAY_MS + 1, "a year", ms -> order("x").delay(Duration.ofMillis(ms)));
    }

    @Test
    void transactionGroups() {
        SluiceProducer producer = client().producer();

        assertHolds(
                1000,
                number -> producer.transactions(
                        "g" + number, check -> Uni.createFrom().item(Verdict.UNKNOWN)));
    }

    @Test
    void callsUnderWay() {
        MemoryLimiter memory = new MemoryLimiter();

        assertThat(memory.tryAcquire((64 << 20) - 1024 + 1)).isFalse();
        assertThat(memory.tryAcquire((64 << 20) - 1024)).isTrue();
        assertThat(memory.tryAcquire(0)).isFalse();
    }
}
