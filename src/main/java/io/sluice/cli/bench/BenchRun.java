package io.sluice.cli.bench;

import io.sluice.cli.terminal.CommandFailure;
import io.sluice.cli.terminal.Exit;
import io.sluice.cli.terminal.StopSignal;
import io.sluice.client.Delivery;
import io.sluice.client.SluiceClient;
import io.sluice.model.Message;
import io.sluice.model.SluiceException;
import io.smallrye.mutiny.subscription.Cancellable;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Random;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/**
 * One measurement. A body begins with the run's id, to tell it from what earlier runs left in the topic, and the time
 * at which it was sent. The next message is sent when one is answered, so latencies are those at that window.
 */
final class BenchRun {
    static final int MIN_BODY_BYTES = 2 * Long.BYTES;

    private static final int MAX_SILENCE_SECONDS = 30;

    /** An uncounted round of half the length comes first, for the JIT compiler. */
    private static final int WARM_UP_SHARE = 2;

    record Plan(String topic, int bodyBytes, int inFlight, long count, Duration duration) {}

    record Result(int bodyBytes, int inFlight, Stats produce, Stats consume) {}

    record Stats(long messages, long messagesPerSecond, double p50Ms, double p99Ms, double maxMs) {}

    private final SluiceClient client;
    private final Plan plan;
    private final long runId = new Random().nextLong();
    private final byte[] filler;
    private final Semaphore arrived = new Semaphore(0);
    private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
    private final Latencies acknowledged = new Latencies();
    private final Latencies delivered = new Latencies();

    BenchRun(SluiceClient client, Plan plan) {
        this.client = client;
        this.plan = plan;
        this.filler = new byte[plan.bodyBytes()];
        new Random().nextBytes(filler);
    }

    Result run(StopSignal stop) throws InterruptedException {
        // The first message creates the topic and the group, and is not counted.
        client.producer().sendAndAwait(message(System.nanoTime()));
        Cancellable consumer = client.consumer(plan.topic())
                .subscribe(plan.topic())
                .deliveries()
                .invoke(this::receive)
                .call(Delivery::ack)
                .subscribe()
                .with(delivery -> {}, this::fail);
        try {
            awaitDeliveries(1);
            awaitDeliveries(
                    produce(plan.count() / WARM_UP_SHARE, plan.duration().dividedBy(WARM_UP_SHARE), stop));
            acknowledged.restart();
            delivered.restart();
            awaitDeliveries(produce(plan.count(), plan.duration(), stop));
            return new Result(plan.bodyBytes(), plan.inFlight(), acknowledged.stats(), delivered.stats());
        } finally {
            consumer.cancel();
        }
    }

    private long produce(long count, Duration duration, StopSignal stop) throws InterruptedException {
        Semaphore window = new Semaphore(plan.inFlight());
        long startNs = System.nanoTime();
        long durationNs = TimeUnit.NANOSECONDS.convert(duration);
        long sent = 0;
        while (sent < count && System.nanoTime() - startNs < durationNs && !stop.isReceived()) {
            window.acquire();
            throwIfFailed();
            long sentNs = System.nanoTime();
            client.producer()
                    .send(message(sentNs))
                    .onItemOrFailure()
                    .invoke((receipt, refusal) -> answered(sentNs, refusal))
                    .subscribe()
                    .with(receipt -> window.release(), refusal -> window.release());
            sent++;
        }
        window.acquire(plan.inFlight());
        throwIfFailed();
        return sent;
    }

    private void answered(long sentNs, @Nullable Throwable refusal) {
        if (refusal == null) {
            acknowledged.add(sentNs);
        } else {
            fail(refusal);
        }
    }

    private void receive(Delivery delivery) {
        ByteBuffer body = ByteBuffer.wrap(delivery.body());
        if (body.remaining() >= MIN_BODY_BYTES && body.getLong() == runId) {
            delivered.add(body.getLong());
            arrived.release();
        }
    }

    private void awaitDeliveries(long count) throws InterruptedException {
        for (long left = count; left > 0; left -= 1 + arrived.drainPermits()) {
            boolean came = arrived.tryAcquire(MAX_SILENCE_SECONDS, TimeUnit.SECONDS);
            throwIfFailed();
            if (!came) {
                throw new CommandFailure(
                        Exit.FAILED,
                        "%s messages did not arrive within %s s. Is another bench using the topic '%s'?"
                                .formatted(left, MAX_SILENCE_SECONDS, plan.topic()));
            }
        }
    }

    private Message message(long sentNs) {
        byte[] body = filler.clone();
        ByteBuffer.wrap(body).putLong(runId).putLong(sentNs);
        return Message.to(plan.topic()).body(body);
    }

    private void fail(Throwable cause) {
        failure.compareAndSet(null, cause);
        arrived.release();
    }

    private void throwIfFailed() {
        Throwable cause = failure.get();
        if (cause != null) {
            throw SluiceException.from(cause);
        }
    }

    private static final class Latencies {
        private static final int SIGNIFICANT_DIGITS = 3;
        private static final double MICROS_PER_MS = 1000;

        private final Histogram micros = new Histogram(SIGNIFICANT_DIGITS);
        private long startNs;
        private long lastNs;

        synchronized void restart() {
            micros.reset();
            startNs = System.nanoTime();
        }

        synchronized void add(long sentNs) {
            lastNs = System.nanoTime();
            micros.recordValue(TimeUnit.NANOSECONDS.toMicros(lastNs - sentNs));
        }

        synchronized Stats stats() {
            return new Stats(
                    micros.getTotalCount(),
                    Math.round(micros.getTotalCount() * 1e9 / Math.max(1, lastNs - startNs)),
                    micros.getValueAtPercentile(50) / MICROS_PER_MS,
                    micros.getValueAtPercentile(99) / MICROS_PER_MS,
                    micros.getMaxValue() / MICROS_PER_MS);
        }
    }
}
