package timers;

import io.sluice.client.BlockingReceiver;
import io.sluice.client.ConsumerOptions;
import io.sluice.client.Delivery;
import io.sluice.client.SluiceClient;
import io.sluice.model.Message;
import io.sluice.model.StartAt;
import io.smallrye.mutiny.Multi;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Optional;
import java.util.SplittableRandom;

/** Sends numbered messages, each with a due time of its own, or reads them back and checks them. */
public record Timers(SluiceClient client, int count, long firstDueMs, long spreadMs) {
    private static final String TOPIC = "timers";
    private static final int BODY_BYTES = 100;

    /** The arguments are {@code schedule|check NAMESRV COUNT FIRST-DUE-MS SPREAD-MS}. */
    public static void main(String[] args) {
        boolean passed = true;
        try (SluiceClient client = SluiceClient.create(args[1])) {
            Timers timers =
                    new Timers(client, Integer.parseInt(args[2]), Long.parseLong(args[3]), Long.parseLong(args[4]));
            if (args[0].equals("schedule")) {
                timers.schedule();
            } else {
                passed = timers.check();
            }
        }
        System.exit(passed ? 0 : 1);
    }

    private void schedule() {
        long beganNs = System.nanoTime();
        client.producer()
                .sendAll(Multi.createFrom()
                        .range(0, count)
                        .map(number -> Message.to(TOPIC)
                                .body(ByteBuffer.allocate(BODY_BYTES)
                                        .putInt(number)
                                        .array())
                                .deliverAt(Instant.ofEpochMilli(dueMs(number)))))
                .collect()
                .last()
                .await()
                .indefinitely();
        System.out.printf(
                "{\"step\":\"schedule\",\"count\":%d,\"per_second\":%d}%n",
                count, count * 1_000_000_000L / (System.nanoTime() - beganNs));
    }

    /** A message's store time is when it fired. */
    private boolean check() {
        BitSet seen = new BitSet(count);
        long[] lateMs = new long[count];
        long deliveries = 0;
        ConsumerOptions options = ConsumerOptions.defaults().startAt(StartAt.EARLIEST);
        try (BlockingReceiver receiver =
                client.consumer("check", options).subscribe(TOPIC).openReceiver()) {
            for (Optional<Delivery> next; (next = receiver.receive(Duration.ofSeconds(10))).isPresent(); deliveries++) {
                int number = ByteBuffer.wrap(next.get().body()).getInt();
                seen.set(number);
                lateMs[number] = next.get().storeTime().toEpochMilli() - dueMs(number);
                next.get().ack().await().indefinitely();
            }
        }
        long lost = count - seen.cardinality();
        long repeated = deliveries - seen.cardinality();
        long early = Arrays.stream(lateMs).filter(late -> late < 0).count();
        Arrays.sort(lateMs);
        System.out.printf(
                "{\"step\":\"check\",\"lost\":%d,\"repeated\":%d,\"early\":%d,"
                        + "\"late_ms\":{\"p50\":%d,\"p90\":%d,\"max\":%d}}%n",
                lost, repeated, early, lateMs[count / 2], lateMs[count / 10 * 9], lateMs[count - 1]);
        return lost + repeated + early == 0;
    }

    private long dueMs(int number) {
        return firstDueMs + new SplittableRandom(number).nextLong(spreadMs);
    }
}
