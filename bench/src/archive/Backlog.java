package archive;

import io.sluice.client.BlockingReceiver;
import io.sluice.client.ConsumerOptions;
import io.sluice.client.Delivery;
import io.sluice.client.SluiceClient;
import io.sluice.model.Message;
import io.sluice.model.StartAt;
import io.smallrye.mutiny.Multi;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.BitSet;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.HdrHistogram.Histogram;

/** Fills a topic with numbered messages, or reads them all while another client sends to a second topic. */
public record Backlog(String namesrv, int count) {
    private static final String TOPIC = "kept";
    private static final int BODY_BYTES = 1024;
    private static final long LIVE_EVERY_NS = 2_000_000;
    private static final long QUIET_SECONDS = 4;

    /** The arguments are {@code fill|NAME NAMESRV COUNT}. Any other name than {@code fill} labels a reading. */
    public static void main(String[] args) {
        Backlog backlog = new Backlog(args[1], Integer.parseInt(args[2]));
        if (args[0].equals("fill")) {
            backlog.fill();
        } else {
            backlog.measure(args[0]);
        }
    }

    private void fill() {
        SplittableRandom random = new SplittableRandom(1);
        try (SluiceClient client = SluiceClient.create(namesrv)) {
            client.producer()
                    .sendAll(Multi.createFrom().range(0, count).map(number -> {
                        byte[] body = new byte[BODY_BYTES];
                        random.nextBytes(body);
                        return Message.to(TOPIC)
                                .body(ByteBuffer.wrap(body).putInt(number).array());
                    }))
                    .collect()
                    .last()
                    .await()
                    .indefinitely();
        }
    }

    /** The first reading only warms this process up. */
    private void measure(String name) {
        try (SluiceClient live = SluiceClient.create(namesrv)) {
            CompletableFuture<Double> warming = CompletableFuture.supplyAsync(this::drain);
            send(live, warming::isDone);
            long quietEndNs = System.nanoTime() + TimeUnit.SECONDS.toNanos(QUIET_SECONDS);
            double quietMs = send(live, () -> System.nanoTime() > quietEndNs);
            CompletableFuture<Double> reading = CompletableFuture.supplyAsync(this::drain);
            double busyMs = send(live, reading::isDone);
            System.out.printf(
                    "{\"from\":\"%s\",\"mib_per_s\":%.0f,\"live_p99_ms\":%.1f,\"quiet_p99_ms\":%.1f}%n",
                    name, (double) count * BODY_BYTES / (1 << 20) / reading.join(), busyMs, quietMs);
        }
    }

    /** Returns the 99th percentile of the sends' times, in milliseconds. */
    private static double send(SluiceClient client, BooleanSupplier isOver) {
        Histogram timesNs = new Histogram(3);
        while (!isOver.getAsBoolean()) {
            long beganNs = System.nanoTime();
            client.producer()
                    .send(Message.to("live").body(new byte[BODY_BYTES]))
                    .await()
                    .indefinitely();
            timesNs.recordValue(System.nanoTime() - beganNs);
            LockSupport.parkNanos(beganNs + LIVE_EVERY_NS - System.nanoTime());
        }
        return timesNs.getValueAtPercentile(99) / 1e6;
    }

    /** Returns the seconds that a new group took. It throws unless each message came once. */
    private double drain() {
        BitSet seen = new BitSet(count);
        try (SluiceClient client = SluiceClient.create(namesrv);
                BlockingReceiver receiver = client.consumer(
                                "g-" + UUID.randomUUID(),
                                ConsumerOptions.defaults().startAt(StartAt.EARLIEST))
                        .subscribe(TOPIC)
                        .openReceiver()) {
            long beganNs = System.nanoTime();
            for (int i = 0; i < count; i++) {
                Delivery delivery = receiver.receive(Duration.ofSeconds(30)).orElseThrow();
                seen.set(ByteBuffer.wrap(delivery.body()).getInt());
                delivery.ack().await().indefinitely();
            }
            if (seen.cardinality() != count) {
                throw new IllegalStateException((count - seen.cardinality()) + " messages did not come");
            }
            return (System.nanoTime() - beganNs) / 1e9;
        }
    }
}
