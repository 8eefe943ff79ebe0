package io.sluice.protocol.remoting;

import static io.sluice.protocol.remoting.RemotingClients.soon;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.testing.Http;
import io.sluice.testing.RawClient;
import io.sluice.testing.RawConsumer;
import io.sluice.testing.TestNode;
import io.sluice.testing.TroubledDisk;
import io.sluice.thread.BrokerClock;
import io.sluice.thread.MonotonicClock;
import io.sluice.wire.frame.Frame;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.rocketmq.client.consumer.DefaultLitePullConsumer;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.apache.rocketmq.common.consumer.ConsumeFromWhere;
import org.apache.rocketmq.common.message.MessageExt;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Where a new group of RocketMQ's consumers starts. */
@Execution(ExecutionMode.CONCURRENT)
class RemotingStartTest {

    private final TroubledDisk disk = new TroubledDisk();
    private final AtomicLong clockErrorMs = new AtomicLong();
    private TestNode node;
    private RemotingClients clients;
    private long lastSentMs;

    @BeforeEach
    void start(@TempDir Path directory) {
        BrokerClock.Source clocks =
                new BrokerClock.Source(() -> System.currentTimeMillis() + clockErrorMs.get(), MonotonicClock::nowMs);
        node = TestNode.start(directory, disk, clocks);
        clients = new RemotingClients(node.namesrvAddress());
        Http.to(node).post("topics", "{'name': 'orders', 'queues': 1}").expect(201);
    }

    @AfterEach
    void stop() {
        disk.resumeSyncs();
        clients.close();
        node.close();
    }

    @ParameterizedTest(name = "broadcasts: {0}")
    @ValueSource(booleans = {false, true})
    void aPushConsumerGetsAYoungQueuesFirstMessages(boolean broadcasts) throws Exception {
        send("first", "second");
        DefaultMQPushConsumer consumer = clients.pushConsumer("billing", "orders", "*");
        consumer.setConsumeFromWhere(ConsumeFromWhere.CONSUME_FROM_LAST_OFFSET);
        if (broadcasts) {
            RemotingClients.broadcast(consumer);
        }

        List<MessageExt> received = RemotingClients.listen(consumer);

        soon().untilAsserted(() ->
                assertThat(RemotingClients.bodies(received)).containsExactlyInAnyOrder("first", "second"));
    }

    @ParameterizedTest(name = "broadcasts: {0}")
    @ValueSource(booleans = {false, true})
    void aPushConsumerBeginsAtAnOperatorsStartEvenInAYoungQueue(boolean broadcasts) throws Exception {
        send("before");
        Http.to(node).post("groups", "{'name': 'billing'}").expect(201);
        Http.to(node)
                .call("PUT", "groups/billing/subscriptions/orders", "{'start': 'latest'}")
                .expect(200);
        long answeredMs = System.currentTimeMillis();
        soon().until(() -> System.currentTimeMillis() > answeredMs + 1);
        send("after");
        DefaultMQPushConsumer consumer = clients.pushConsumer("billing", "orders", "*");
        consumer.setConsumeFromWhere(ConsumeFromWhere.CONSUME_FROM_LAST_OFFSET);
        consumer.setConsumeThreadMin(1); // so that "before" would be handled first
        if (broadcasts) {
            RemotingClients.broadcast(consumer);
        }

        List<MessageExt> received = RemotingClients.listen(consumer);

        soon().until(() -> !received.isEmpty());
        assertThat(RemotingClients.bodies(received)).containsExactly("after");
    }

    @Test
    void aLitePullConsumerGetsAYoungQueuesFirstMessages() throws Exception {
        send("first", "second");
        DefaultLitePullConsumer consumer = clients.litePull("billing");
        consumer.setConsumeFromWhere(ConsumeFromWhere.CONSUME_FROM_LAST_OFFSET);
        consumer.subscribe("orders", "*");

        consumer.start();

        assertThat(RemotingClients.bodies(RemotingClients.poll(consumer, 2))).containsExactly("first", "second");
    }

    @ParameterizedTest(name = "first message {0} s old")
    @CsvSource({"570, 0", "630, 2"})
    void aQueueIsYoungForTenMinutesByTheBrokersClockAlone(int ageSeconds, long start) throws IOException {
        clockErrorMs.set(-1000L * ageSeconds);
        node.restart();
        send("first");
        clockErrorMs.set(0);
        node.restart();
        send("second");
        soon().until(() -> System.currentTimeMillis() > lastSentMs);
        for (long clientClockMs : new long[] {1, System.currentTimeMillis() + 3_600_000}) {
            try (RawConsumer push =
                    new RawConsumer(node, "push" + clientClockMs, "one").join(clientClockMs, "orders=*")) {
                assertThat(push.offset("orders", 0)).isEqualTo(start);
            }
        }
        try (RawConsumer lite = new RawConsumer(node, "lite", "one")) {
            lite.heartbeat("'CONSUME_ACTIVELY'", "'CLUSTERING'", "'CONSUME_FROM_LAST_OFFSET'", 1, "orders=*");
            assertThat(lite.offset("orders", 0)).isNull();
            assertThat(lite.pull("orders", 0, lite.client.maxOffset("orders", 0))
                            .next())
                    .isEqualTo(start);
            assertThat(lite.offset("orders", 0))
                    .as("it is kept for the next member")
                    .isEqualTo(start);
        }
    }

    @Test
    void aTimestampAndAnOperatorsStartStayExact() throws IOException {
        send("before");
        Http.to(node).post("groups", "{'name': 'operated'}").expect(201);
        Http.to(node).call("PUT", "groups/operated/subscriptions/orders", "{'start': 'latest'}");
        try (RawConsumer operated = new RawConsumer(node, "operated", "one").join(1, "orders=*");
                RawConsumer timed = new RawConsumer(node, "timed", "one")) {
            timed.heartbeat("'CONSUME_ACTIVELY'", "'CLUSTERING'", "'CONSUME_FROM_LAST_OFFSET'", 1, "orders=*");
            assertThat(timed.offset("orders", 0)).isNull();
            Frame found = timed.call(29, "topic=orders", "queueId=0", "timestamp=" + (lastSentMs + 1));

            assertThat(timed.pull("orders", 0, Long.parseLong(found.fields().find("offset")))
                            .next())
                    .isEqualTo(1);
            assertThat(operated.offset("orders", 0)).isEqualTo(1);
        }
    }

    @Test
    void anOffsetQueryDoesNotWaitForAStalledDisk() throws IOException {
        send("a", "b");
        try (RawConsumer old = new RawConsumer(node, "old", "one").join(1, "orders=*");
                RawConsumer fresh = new RawConsumer(node, "fresh", "one").join(1, "orders=*")) {
            assertThat(old.commit("orders", 0, 1)).isZero();
            disk.stallSyncs();
            old.client.write(old.client.sendRequest("orders", 0, new byte[1]));
            soon().until(() -> disk.stalledSyncs.get() > 0);

            assertThat(old.offset("orders", 0)).isEqualTo(1);
            long unknown = fresh.offset("orders", 0);
            disk.resumeSyncs();

            assertThat(fresh.commit("orders", 0, unknown)).isNotZero();
            assertThat(fresh.pull("orders", 0, unknown))
                    .extracting("code", "next")
                    .containsExactly(21, 0L);
        }
    }

    @Test
    void aConsumerThatMayNotReadYetIsRefusedItsPullsAndThenMissesNothing() throws Exception {
        node.restart("autoCreateSubscriptionGroup=false");
        Http.to(node).post("groups", "{'name': 'billing'}").expect(201);
        send("first");
        try (RawConsumer consumer = new RawConsumer(node, "billing", "one").join(1, "orders=*")) {
            long unknown = consumer.offset("orders", 0);
            assertThat(consumer.pull("orders", 0, unknown).code()).isEqualTo(26);

            Http.to(node).call("PUT", "groups/billing/subscriptions/orders", "{'start': 'earliest'}");

            assertThat(consumer.pull("orders", 0, unknown).next()).isZero();
        }
    }

    private void send(String... bodies) throws IOException {
        try (RawClient producer = new RawClient(node.brokerPort())) {
            producer.sendTagged("orders", 0, bodies);
        }
        lastSentMs = System.currentTimeMillis();
    }
}
