package cluster;

import io.sluice.client.BlockingReceiver;
import io.sluice.client.Delivery;
import io.sluice.client.SluiceClient;
import io.sluice.model.Message;
import io.sluice.model.Receipt;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/** Sends 2,000 numbered messages a second, without keys, and reads them back at the end. Thread-safe. */
final class Traffic {
    private static final long GAP_US = 500;
    private static final int BODY_BYTES = 1024;
    private static final String END = "end";

    /** {@code longestPause} is between two acknowledgements, from any brokers. */
    record Result(int sent, int failed, Duration longestPause, Duration slowestSend, int lost, int duplicates) {}

    private final SluiceClient client;
    private final String topic;
    private final ScheduledExecutorService pace = Executors.newSingleThreadScheduledExecutor();
    private final BitSet acknowledged = new BitSet();
    private final Map<String, Integer> stored = new ConcurrentHashMap<>();
    private int sent;
    private int failed;
    private long acknowledgedAtNs;
    private long longestPauseNs;
    private long slowestSendNs;

    Traffic(SluiceClient client, String topic) {
        this.client = client;
        this.topic = topic;
        pace.scheduleAtFixedRate(this::send, 0, GAP_US, TimeUnit.MICROSECONDS);
    }

    void awaitMore(String broker, int count) throws Exception {
        int target = stored.getOrDefault(broker, 0) + count;
        Wait.until("sends to " + broker, () -> stored.getOrDefault(broker, 0) >= target);
    }

    /** Leaves out the first sends, which created the topic. */
    synchronized void beginTiming() {
        longestPauseNs = 0;
        slowestSendNs = 0;
    }

    Result finish() throws Exception {
        pace.shutdown();
        Wait.until("every answer", () -> pace.isTerminated() && isAnswered());
        BitSet found = new BitSet();
        int messages = readBack(found);
        synchronized (this) {
            int lost = (int)
                    acknowledged.stream().filter(number -> !found.get(number)).count();
            return new Result(
                    sent,
                    failed,
                    Duration.ofNanos(longestPauseNs),
                    Duration.ofNanos(slowestSendNs),
                    lost,
                    messages - found.cardinality());
        }
    }

    private void send() {
        int number = nextNumber();
        long beganNs = System.nanoTime();
        client.producer()
                .send(Message.to(topic).body(body(number)))
                .subscribe()
                .with(receipt -> onReceipt(number, beganNs, receipt), this::onFailure);
    }

    private synchronized int nextNumber() {
        return sent++;
    }

    private synchronized void onReceipt(int number, long beganNs, Receipt receipt) {
        long nowNs = System.nanoTime();
        longestPauseNs = Math.max(longestPauseNs, nowNs - acknowledgedAtNs);
        slowestSendNs = Math.max(slowestSendNs, nowNs - beganNs);
        acknowledgedAtNs = nowNs;
        acknowledged.set(number);
        stored.merge(receipt.broker(), 1, Integer::sum);
    }

    private synchronized void onFailure(Throwable failure) {
        if (failed++ == 0) {
            Report.progress("a send failed: " + failure.getMessage());
        }
    }

    private synchronized boolean isAnswered() {
        return acknowledged.cardinality() + failed == sent;
    }

    /** Reads each queue up to a last message that is put there now. Returns how many intact messages came before. */
    private int readBack(BitSet found) {
        int queues = client.route(topic).await().atMost(Wait.PATIENCE).brokers().stream()
                .mapToInt(on -> on.queues().writeQueues())
                .sum();
        IntStream.range(0, queues)
                .forEach(queue -> client.producer()
                        .sendAndAwait(Message.to(topic).tag(END).queue(queue).body(END)));
        int messages = 0;
        try (BlockingReceiver receiver =
                client.consumer("audit").subscribe(topic).openReceiver()) {
            while (queues > 0) {
                Delivery delivery = receiver.receive(Wait.PATIENCE).orElseThrow();
                delivery.ack().await().indefinitely();
                if (END.equals(delivery.tag())) {
                    queues--;
                    continue;
                }
                int number = ByteBuffer.wrap(delivery.body()).getInt();
                if (Arrays.equals(delivery.body(), body(number))) {
                    found.set(number);
                    messages++;
                }
            }
        }
        return messages;
    }

    private static byte[] body(int number) {
        ByteBuffer body = ByteBuffer.allocate(BODY_BYTES);
        while (body.hasRemaining()) {
            body.putInt(number);
        }
        return body.array();
    }
}
