package io.sluice.node;

import static io.sluice.protocol.remoting.RemotingClients.soon;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.node.internal.Machine;
import io.sluice.testing.Http;
import io.sluice.testing.RawConsumer;
import io.sluice.testing.TestNode;
import io.sluice.thread.BrokerClock;
import io.sluice.thread.MonotonicClock;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Opens a data directory of 0.1.0. Its group {@code remoting} pulls two topics, and {@code leasing} receives one over
 * HTTP. In each topic each has one retry that is due and one that is still a timer.
 */
class RetryUpgradeTest {
    private static final String RETRIES = "%RETRY%remoting";

    private static final Instant ALL_DUE = Instant.parse("2027-01-02T16:00:00Z");

    @Test
    void eachKindOfConsumerGetsEachOfItsRetriesOnce(@TempDir Path directory) throws IOException {
        Fixtures.unpack("retries-of-0.1.0", directory);
        List<String> pulled = new ArrayList<>();
        List<String> received = new ArrayList<>();
        long aheadMs = ALL_DUE.toEpochMilli() - System.currentTimeMillis();
        BrokerClock.Source clocks =
                new BrokerClock.Source(() -> System.currentTimeMillis() + aheadMs, MonotonicClock::nowMs);
        try (TestNode node = TestNode.start(directory, Machine.local().disk(), clocks, Fixtures.FOR_EVER)) {
            try (RawConsumer consumer = new RawConsumer(node, "remoting", "one").join(1, "orders=*", "refunds=*")) {
                soon().pollInSameThread().until(() -> {
                    RawConsumer.Pulled pull = consumer.pull(RETRIES, 0, consumer.offset(RETRIES, 0));
                    pull.messages()
                            .forEach(message ->
                                    assertThat(message.getReconsumeTimes()).isOne());
                    pulled.addAll(pull.bodies());
                    assertThat(consumer.commit(RETRIES, 0, pull.next())).isZero();
                    received.addAll(Http.to(node)
                            .post("groups/leasing/subscriptions/orders/receive", "{'limit': 10}")
                            .expect(200)
                            .json()
                            .findValuesAsText("body"));
                    return pulled.size() >= 4 && received.size() >= 2;
                });
            }
            node.restart();

            assertThat(pulled)
                    .containsExactlyInAnyOrder("orders due", "orders waiting", "refunds due", "refunds waiting");
            assertThat(received).containsExactlyInAnyOrder("orders due", "orders waiting");
            assertThat(Http.to(node)
                            .get("groups/remoting/lag")
                            .expect(200)
                            .json()
                            .get("retries"))
                    .isEmpty();
        }
    }
}
