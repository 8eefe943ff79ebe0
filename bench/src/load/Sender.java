package load;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;

/** Sends a run's messages from the thread that made it, keeping at most {@code --inflight} unanswered. */
final class Sender {
    private static final long NAP_NANOS = 1_000_000;
    private static final int ERROR_KINDS = 8;

    final AtomicLong errors = new AtomicLong();
    final Map<String, Long> errorKinds = new ConcurrentHashMap<>();
    /** Is given the send time of each acknowledged message. */
    LongConsumer onAck = sendTime -> {};
    /** Sending pauses while the sequence number has reached this. */
    LongSupplier ceiling = () -> Long.MAX_VALUE;
    /** Sending ends when this is true. It is asked about once a millisecond. */
    BooleanSupplier abort = () -> false;

    private final Options options;
    private final Driver driver;
    private final Ledger ledger;
    private final Thread thread = Thread.currentThread();
    private final AtomicLong answered = new AtomicLong();
    private volatile long wakeAt;
    private long sent;

    Sender(Options options, Driver driver, Ledger ledger) {
        this.options = options;
        this.driver = driver;
        this.ledger = ledger;
    }

    long sent() {
        return sent;
    }

    long unanswered() {
        return sent - answered.get();
    }

    /**
     * Sends for {@code seconds}, or until {@code total} messages have been sent in all. With a rate above zero,
     * messages are stamped with the time they were due, so a stall counts against every message it delays.
     */
    void send(double seconds, long total, double rate, boolean keyed) {
        long start = System.nanoTime();
        long end = start + (long) (seconds * 1e9);
        long first = sent;
        long nextCheck = start;
        long allowed = 0;
        for (long now = start; now < end && sent < total; now = System.nanoTime()) {
            if (now >= nextCheck) {
                if (abort.getAsBoolean()) {
                    return;
                }
                nextCheck = now + NAP_NANOS;
            }
            long due = rate > 0 ? start + (long) ((sent - first) * 1e9 / rate) : now;
            if (due > now) {
                LockSupport.parkNanos(due - now);
            } else if (sent < allowed) {
                sendOne(due, keyed);
            } else {
                allowed = Math.min(answered.get() + options.inflight, ceiling.getAsLong());
                if (sent >= allowed) {
                    awaitRoom();
                }
            }
        }
    }

    /** Sleeps until an eighth of the window is free: waking for each answer would cost more than sending does. */
    private void awaitRoom() {
        boolean windowFull = unanswered() >= options.inflight;
        wakeAt = sent - options.inflight + Math.max(1, options.inflight / 8);
        if (windowFull ? answered.get() < wakeAt : sent >= ceiling.getAsLong()) {
            LockSupport.parkNanos(NAP_NANOS);
        }
    }

    private void sendOne(long time, boolean keyed) {
        long sequence = sent++;
        String topic = ledger.topics.get((int) (sequence % options.topics));
        int queue = keyed ? (int) (sequence / options.topics % options.queues) : Driver.ANY_QUEUE;
        try {
            driver.send(topic, queue, ledger.body(sequence, time), failure -> answer(sequence, time, failure));
        } catch (Exception failure) {
            answer(sequence, time, failure);
        }
    }

    private void answer(long sequence, long time, Throwable failure) {
        if (failure == null) {
            ledger.acked.add(sequence);
            onAck.accept(time);
        } else {
            errors.incrementAndGet();
            String kind = kind(failure);
            errorKinds.merge(
                    errorKinds.size() < ERROR_KINDS || errorKinds.containsKey(kind) ? kind : "other", 1L, Long::sum);
        }
        if (answered.incrementAndGet() == wakeAt) {
            LockSupport.unpark(thread);
        }
    }

    /** The root cause, with the numbers that differ from one failure to the next blanked out. */
    private static String kind(Throwable failure) {
        while (failure.getCause() != null) {
            failure = failure.getCause();
        }
        String message =
                String.valueOf(failure.getMessage()).lines().findFirst().orElse("");
        String kind = failure.getClass().getSimpleName() + ": " + message.replaceAll("(?<!CODE: \\d{0,4})\\d+", "N");
        return kind.substring(0, Math.min(kind.length(), 140));
    }
}
