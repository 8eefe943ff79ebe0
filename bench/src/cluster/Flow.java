package cluster;

import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;

/** Numbered messages, sent to each queue in turn at a steady rate, and when each first reached a consumer. */
final class Flow implements AutoCloseable {
    static final int RATE = 500;

    /** {@code repeated} counts the deliveries beyond a message's first. */
    record Effect(long longestWaitNs, long repeated) {}

    interface Event {
        void happen() throws Exception;
    }

    private final Map<Integer, Long> sentNs = new ConcurrentHashMap<>();
    private final Map<Integer, Long> arrivedNs = new ConcurrentHashMap<>();
    private final AtomicLong repeated = new AtomicLong();
    private final ScheduledExecutorService clock = Executors.newSingleThreadScheduledExecutor();
    private final Future<?> sending;

    Flow(StockClient client, String topic) {
        Runnable send = () -> {
            int number = sentNs.size();
            sentNs.put(number, System.nanoTime());
            try {
                client.send(topic, Integer.toString(number).getBytes(StandardCharsets.UTF_8));
            } catch (Exception e) {
                throw new IllegalStateException(e);
            }
        };
        sending = clock.scheduleAtFixedRate(send, 0, 1_000_000 / RATE, TimeUnit.MICROSECONDS);
    }

    void arrived(int number) {
        if (arrivedNs.putIfAbsent(number, System.nanoTime()) != null) {
            repeated.incrementAndGet();
        }
    }

    /** Over the messages sent from just before the event until two seconds' worth after it. */
    Effect around(Event event) throws Exception {
        int first = awaitArrived(sentNs.size() + RATE / 2);
        long repeatedBefore = repeated.get();
        event.happen();
        int end = awaitArrived(sentNs.size() + 2 * RATE);
        long longestNs = IntStream.range(first, end)
                .mapToLong(number -> arrivedNs.get(number) - sentNs.get(number))
                .max()
                .orElseThrow();
        return new Effect(longestNs, repeated.get() - repeatedBefore);
    }

    @Override
    public void close() throws InterruptedException {
        clock.shutdown();
        clock.awaitTermination(1, TimeUnit.MINUTES);
    }

    private int awaitArrived(int count) throws Exception {
        Wait.until("the messages below " + count, Duration.ofMillis(100), () -> {
            if (sending.isDone()) {
                sending.get();
            }
            return IntStream.range(0, count).allMatch(arrivedNs::containsKey);
        });
        return count;
    }
}
