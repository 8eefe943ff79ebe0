package io.sluice.client;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.cli.Launched;
import io.sluice.model.BrokerRoute;
import io.sluice.model.Message;
import io.sluice.model.Receipt;
import io.sluice.model.TopicRoute;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Three real brokers, each a standalone node in its own process, behind a scripted name server. */
@Timeout(180)
class ProducerOnNodesIT extends ScriptedTest {
    private static final int MESSAGES_A_PHASE = 5_000;

    private final Map<String, Launched> nodes = new HashMap<>();
    private final Queue<CompletableFuture<Receipt>> sends = new ConcurrentLinkedQueue<>();
    private final AtomicInteger acknowledged = new AtomicInteger();
    private volatile boolean sending = true;

    @TempDir
    private Path directory;

    @AfterEach
    void stopNodes() {
        sending = false;
        nodes.values().forEach(Launched::close);
    }

    @Test
    void noSendFailsOrIsStoredTwiceWhileOneBrokerIsStoppedAndThenAnotherIsKilled() throws Exception {
        for (String name : List.of("a", "b", "c")) {
            launch(name);
        }
        // The same commands give the topic the same id on each node.
        long id = ordersOn("a").id();
        BrokerRoute a = queuesOn("a");
        BrokerRoute c = queuesOn("c");
        server.publish(ORDERS, id, a, queuesOn("b"), c);
        SluiceClient client = client();
        CompletableFuture<Void> load = CompletableFuture.runAsync(() -> keepSending(client.producer()));
        awaitProgress();

        // One that stops cleanly leaves the route first.
        announce(id, a, offline("b", 2), c);
        nodes.get("b").process().destroy();
        nodes.get("b").process().waitFor();
        awaitProgress();
        launch("b");
        BrokerRoute b = queuesOn("b");
        announce(id, a, b, c);
        awaitUseOf("b", client);

        nodes.get("c").close();
        awaitProgress();
        launch("c");
        announce(id, a, b, queuesOn("c"));
        awaitUseOf("c", client);

        sending = false;
        load.join();
        List<String> sent =
                sends.stream().map(send -> send.join().messageId()).sorted().toList();
        assertThat(storedIds(client).stream().sorted().toList()).isEqualTo(sent);
    }

    /** Each start is on new ports. */
    private void launch(String name) throws IOException {
        nodes.put(name, Launched.node(Files.createDirectories(directory.resolve(name)), "brokerName=" + name));
    }

    private TopicRoute ordersOn(String name) {
        String address = nodes.get(name).awaitOutput("Sluice is ready").address("name server");
        try (SluiceClient direct = SluiceClient.create(address)) {
            return direct.createTopic(ORDERS, 2).await().atMost(PATIENCE);
        }
    }

    private BrokerRoute queuesOn(String name) {
        return ordersOn(name).brokers().get(0);
    }

    private void announce(long id, BrokerRoute... brokers) {
        server.publish(ORDERS, id, brokers);
        server.announce(ORDERS);
    }

    private void awaitUseOf(String name, SluiceClient client) {
        Message probe = order("probe").tag("probe");
        until(() -> client.producer().sendAndAwait(probe).broker().equals(name));
        awaitProgress();
    }

    /** It sets the pace by the sends of a moment ago, but not by any that are waiting for their broker. */
    private void keepSending(SluiceProducer producer) {
        while (sending) {
            for (int i = 0; i < 50; i++) {
                Message message = order("x").tag("load");
                sends.add(start(producer, i == 0 ? message.key("k" + acknowledged.get() % 7) : message)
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
