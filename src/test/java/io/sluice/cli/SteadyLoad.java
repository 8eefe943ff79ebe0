package io.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.sluice.client.BlockingReceiver;
import io.sluice.client.Delivery;
import io.sluice.client.ProducerOptions;
import io.sluice.client.SluiceClient;
import io.sluice.client.SluiceProducer;
import io.sluice.model.Message;
import io.sluice.model.Receipt;
import io.sluice.testing.TestCluster;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/** A Sluice producer that keeps sending to a topic, with and without keys, and can then account for every send. */
final class SteadyLoad implements AutoCloseable {
    private static final int BURST = 20;
    private static final long BURST_EVERY_MS = 10;
    private static final int PROGRESS = 200;

    private final String topic;
    private final SluiceClient client;
    private final SluiceProducer producer;
    private final ScheduledExecutorService pace = Executors.newSingleThreadScheduledExecutor();
    private final Queue<CompletableFuture<Receipt>> sends = new ConcurrentLinkedQueue<>();
    private final Map<String, Integer> stored = new ConcurrentHashMap<>();
    private int bursts;

    SteadyLoad(String nameServers, String topic) {
        this.topic = topic;
        this.client = SluiceClient.create(nameServers);
        // A keyed message waits for its own broker, however slowly that starts.
        this.producer = client.producer(ProducerOptions.defaults().sendTimeout(TestCluster.PATIENCE.multipliedBy(2)));
        pace.scheduleWithFixedDelay(this::sendBurst, 0, BURST_EVERY_MS, TimeUnit.MILLISECONDS);
    }

    /** Waits until each of these brokers has acknowledged a good many more. */
    void awaitProgressOn(List<Integer> nodes) {
        Map<String, Integer> before = Map.copyOf(stored);
        for (int node : nodes) {
            String broker = TestCluster.brokerName(node);
            await("sends to " + broker)
                    .atMost(TestCluster.PATIENCE)
                    .until(() -> stored.getOrDefault(broker, 0) >= before.getOrDefault(broker, 0) + PROGRESS);
        }
    }

    /** Stops sending, and checks that no send failed and that each is stored once, where its receipt says. */
    void finish() throws InterruptedException {
        pace.shutdown();
        assertThat(pace.awaitTermination(1, TimeUnit.MINUTES)).isTrue();
        Set<Receipt> receipts = sends.stream().map(CompletableFuture::join).collect(Collectors.toSet());

        List<Receipt> found = readToTheEnd();

        assertThat(found.size()).as("messages stored").isEqualTo(sends.size());
        found.forEach(receipts::remove);
        assertThat(receipts).as("acknowledged and not found").isEmpty();
    }

    @Override
    public void close() {
        pace.shutdownNow();
        client.close();
    }

    private void sendBurst() {
        Message message = Message.to(topic).body("load");
        for (int i = 0; i < BURST; i++) {
            sends.add(producer.send(i == 0 ? message.key("k" + bursts++) : message)
                    .invoke(receipt -> stored.merge(receipt.broker(), 1, Integer::sum))
                    .subscribeAsCompletionStage());
        }
    }

    /** Reads each queue up to a last message that is put there now. */
    private List<Receipt> readToTheEnd() {
        int queues = client.route(topic).await().atMost(TestCluster.PATIENCE).brokers().stream()
                .mapToInt(broker -> broker.queues().writeQueues())
                .sum();
        for (int queue = 0; queue < queues; queue++) {
            producer.sendAndAwait(Message.to(topic).tag("end").queue(queue).body("end"));
        }
        List<Receipt> found = new ArrayList<>();
        try (BlockingReceiver receiver =
                client.consumer("audit").subscribe(topic).openReceiver()) {
            for (int ends = 0; ends < queues; ) {
                Delivery delivery = receiver.receive(TestCluster.PATIENCE).orElseThrow();
                delivery.ack().await().indefinitely();
                if ("end".equals(delivery.tag())) {
                    ends++;
                } else {
                    found.add(
                            new Receipt(delivery.id(), topic, delivery.broker(), delivery.queue(), delivery.offset()));
                }
            }
        }
        return found;
    }
}
