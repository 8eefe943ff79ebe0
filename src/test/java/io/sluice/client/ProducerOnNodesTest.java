package io.sluice.client;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.model.BrokerRoute;
import io.sluice.model.Receipt;
import io.sluice.model.TopicRoute;
import io.sluice.testing.TestNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Three real brokers, each a standalone node, behind a scripted name server. */
class ProducerOnNodesTest extends ScriptedTest {
    private static final int MESSAGES_A_PHASE = 5_000;

    private final List<TestNode> nodes = new ArrayList<>();
    private final Queue<CompletableFuture<Receipt>> sends = new ConcurrentLinkedQueue<>();
    private final AtomicInteger acknowledged = new AtomicInteger();
    private volatile boolean sending = true;

    @TempDir
    private Path directory;

    @AfterEach
    void stopNodes() {
        sending = false;
        nodes.forEach(TestNode::close);
    }

    @ParameterizedTest(name = "announced: {0}")
    @ValueSource(booleans = {true, false})
    void noSendFailsOrIsStoredTwiceWhileOneOfThreeBrokersRestarts(boolean announced) {
        // The same commands give the topic the same id on each node.
        List<TopicRoute> parts =
                Stream.of("a", "b", "c").map(this::startWithOrders).toList();
        BrokerRoute[] brokers =
                parts.stream().map(part -> part.brokers().get(0)).toArray(BrokerRoute[]::new);
        long id = parts.get(0).id();
        server.publish(ORDERS, id, brokers);
        SluiceClient client = client();
        CompletableFuture<Void> load = CompletableFuture.runAsync(() -> keepSending(client.producer()));
        awaitProgress();

        if (announced) {
            server.publish(ORDERS, id, brokers[0], offline("b", 2), brokers[2]);
            server.announce(ORDERS);
        }
        nodes.get(1).close();
        awaitProgress();
        nodes.get(1).startAgain();
        brokers[1] = new BrokerRoute("cluster", "b", nodes.get(1).node().brokerAddress(), brokers[1].queues());
        server.publish(ORDERS, id, brokers);
        server.announce(ORDERS);
        until(() -> client.producer()
                .sendAndAwait(order("probe").tag("probe"))
                .broker()
                .equals("b"));
        sending = false;
        load.join();

        List<String> sent =
                sends.stream().map(send -> send.join().messageId()).sorted().toList();
        assertThat(storedIds(client).stream().sorted().toList()).isEqualTo(sent);
    }

    private TopicRoute startWithOrders(String name) {
        TestNode node = TestNode.start(directory.resolve(name), "brokerName=" + name);
        nodes.add(node);
        try (SluiceClient direct = SluiceClient.create(node.namesrvAddress())) {
            return direct.createTopic(ORDERS, 2).await().atMost(PATIENCE);
        }
    }

    /** It sets the pace by the sends of a moment ago, but not by any that are waiting for their broker. */
    private void keepSending(SluiceProducer producer) {
        while (sending) {
            for (int i = 0; i < 300; i++) {
                sends.add(start(producer, order("x").tag("load"))
                        .whenComplete((receipt, failure) -> acknowledged.incrementAndGet()));
            }
            producer.sendAndAwait(order("pace").tag("probe").queue(0));
        }
    }

    private void awaitProgress() {
        int target = acknowledged.get() + MESSAGES_A_PHASE;
        until(() -> acknowledged.get() >= target);
    }

    /** Reads each of the six queues up to a last message that is put there now. */
    private List<String> storedIds(SluiceClient client) {
        IntStream.range(0, 6)
                .forEach(queue ->
                        client.producer().sendAndAwait(order("end").tag("end").queue(queue)));
        List<String> ids = new ArrayList<>();
        try (BlockingReceiver receiver =
                client.consumer("audit").subscribe(ORDERS, "load || end").openReceiver()) {
            for (int ends = 0; ends < 6; ) {
                Delivery delivery = receiver.receive(PATIENCE).orElseThrow();
                delivery.ack().await().indefinitely();
                if ("end".equals(delivery.tag())) {
                    ends++;
                } else {
                    ids.add(delivery.id());
                }
            }
        }
        return ids;
    }
}
