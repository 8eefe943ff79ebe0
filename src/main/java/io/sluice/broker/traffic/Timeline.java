package io.sluice.broker.traffic;

import io.sluice.broker.api.Flow;
import io.sluice.broker.api.RuntimeStats;
import io.sluice.store.disk.Latencies;
import java.time.LocalDate;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongSupplier;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A broker's totals over the last ten minutes, and at the last two midnights. Thread-safe. */
public final class Timeline {
    private static final long SAMPLE_EVERY_MS = 2000;
    private static final long SHORT_MS = 10_000;
    private static final long MINUTE_MS = 60_000;
    private static final long LONG_MS = 600_000;
    private static final int[] SEND_BOUNDS_MS =
            RuntimeStats.SEND_BOUNDS_MS.stream().mapToInt(bound -> bound).toArray();

    /**
     * {@code sendTimes} has the buckets of {@link Latencies}, and {@code sendsByDuration} those of {@link
     * RuntimeStats}.
     */
    private record Totals(
            long atMs,
            long in,
            long out,
            long readsFound,
            long readsEmpty,
            List<Long> sendTimes,
            List<Long> sendsByDuration) {}

    private final Traffic traffic;
    private final Latencies sendTimes;
    private final LongSupplier clockMs;
    private final LongAdder readsFound = new LongAdder();
    private final LongAdder readsEmpty = new LongAdder();
    private final List<LongAdder> sendsByDuration =
            Stream.generate(LongAdder::new).limit(SEND_BOUNDS_MS.length + 1).toList();
    private final LongAccumulator slowestSendMs = new LongAccumulator(Math::max, 0);
    private final LongAccumulator slowestReadMs = new LongAccumulator(Math::max, 0);

    /** Newest first. */
    private final Deque<Totals> samples = new ArrayDeque<>();

    private Totals atMidnight;
    private Totals atEarlierMidnight;
    private @Nullable LocalDate day;

    Timeline(Traffic traffic, Latencies sendTimes, LongSupplier clockMs) {
        this.traffic = traffic;
        this.sendTimes = sendTimes;
        this.clockMs = clockMs;
        this.atMidnight = totals();
        this.atEarlierMidnight = atMidnight;
        samples.add(atMidnight);
    }

    /** {@code startNs} is from {@link System#nanoTime}. */
    public void countSendSince(long startNs) {
        long ms = TimeUnit.NANOSECONDS.toMillis(sendTimes.recordSince(startNs));
        int bucket = 0;
        while (bucket < SEND_BOUNDS_MS.length && ms >= SEND_BOUNDS_MS[bucket]) {
            bucket++;
        }
        sendsByDuration.get(bucket).increment();
        slowestSendMs.accumulate(ms);
    }

    public void countRead(int messages) {
        (messages > 0 ? readsFound : readsEmpty).increment();
    }

    public void noteDiskReadSince(long startNs) {
        slowestReadMs.accumulate(TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startNs));
    }

    /** Takes a sample if that is due. Call it often. */
    public synchronized void advance(LocalDate today) {
        if (day != null && today.isAfter(day)) {
            atEarlierMidnight = atMidnight;
            atMidnight = totals();
        }
        day = today;
        if (clockMs.getAsLong() - samples.getFirst().atMs() >= SAMPLE_EVERY_MS) {
            samples.addFirst(totals());
            if (samples.size() > LONG_MS / SAMPLE_EVERY_MS + 1) {
                samples.removeLast();
            }
        }
    }

    public RuntimeStats.Count in() {
        return count(Totals::in);
    }

    public RuntimeStats.Count out() {
        return count(Totals::out);
    }

    public RuntimeStats.Count readsFound() {
        return count(Totals::readsFound);
    }

    public RuntimeStats.Count readsEmpty() {
        return count(Totals::readsEmpty);
    }

    public long slowestReadMs() {
        return slowestReadMs.get();
    }

    public synchronized RuntimeStats.Sends sends(long failed) {
        Totals now = totals();
        Totals before = sampleAt(now.atMs() - MINUTE_MS);
        List<Long> times = minus(now.sendTimes(), before.sendTimes());
        Flow in = traffic.in();
        return new RuntimeStats.Sends(
                in.bytes(),
                in.bytesPerSecond(),
                failed,
                slowestSendMs.get(),
                Objects.requireNonNullElse(Latencies.quantileMs(times, 0.99), 0.0),
                Objects.requireNonNullElse(Latencies.quantileMs(times, 0.999), 0.0),
                minus(now.sendsByDuration(), before.sendsByDuration()));
    }

    private synchronized RuntimeStats.Count count(ToLongFunction<Totals> total) {
        Totals now = totals();
        return new RuntimeStats.Count(
                total.applyAsLong(now),
                rate(now, SHORT_MS, total),
                rate(now, MINUTE_MS, total),
                rate(now, LONG_MS, total),
                total.applyAsLong(atMidnight),
                total.applyAsLong(atEarlierMidnight));
    }

    /** Over at least a second, so that a first message is not a flood. */
    private double rate(Totals now, long periodMs, ToLongFunction<Totals> total) {
        Totals before = sampleAt(now.atMs() - periodMs);
        return (total.applyAsLong(now) - total.applyAsLong(before))
                / Math.max(1, (now.atMs() - before.atMs()) / 1000.0);
    }

    /** The newest that is no later, or else the oldest. */
    private Totals sampleAt(long timeMs) {
        return samples.stream()
                .filter(each -> each.atMs() <= timeMs)
                .findFirst()
                .orElseGet(samples::getLast);
    }

    private Totals totals() {
        return new Totals(
                clockMs.getAsLong(),
                traffic.in().messages(),
                traffic.out().messages(),
                readsFound.sum(),
                readsEmpty.sum(),
                sendTimes.counts(),
                sendsByDuration.stream().map(LongAdder::sum).toList());
    }

    private static List<Long> minus(List<Long> now, List<Long> before) {
        return IntStream.range(0, now.size())
                .mapToObj(i -> now.get(i) - before.get(i))
                .toList();
    }
}
