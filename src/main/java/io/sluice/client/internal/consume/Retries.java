package io.sluice.client.internal.consume;

import io.sluice.client.internal.loop.Loop;
import io.sluice.model.Text;
import io.sluice.thread.LogThrottle;
import io.sluice.wire.Consumption;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides what becomes of the messages that one subscriber has failed. Any thread may call it. */
final class Retries {
    private static final Logger LOG = LoggerFactory.getLogger(Retries.class);
    private static final int MAX_ERROR_LENGTH = 1024;

    /** Between attempts to give a message to a broker that did not take it. */
    private static final long WITHOUT_BROKER_MS = 1000;

    private final Loop loop;
    private final Interest interest;
    private final OrderingQueues lines;
    private final Runnable onChange;
    private final Queue<Received> dueAgain = new ConcurrentLinkedQueue<>();
    private final AtomicLong heldBytes = new AtomicLong();
    private final LogThrottle warning = new LogThrottle();

    Retries(Loop loop, Interest interest, OrderingQueues lines, Runnable onChange) {
        this.loop = loop;
        this.interest = interest;
        this.lines = lines;
        this.onChange = onChange;
    }

    static String describe(Throwable cause) {
        return cause.toString().substring(0, Math.min(cause.toString().length(), MAX_ERROR_LENGTH));
    }

    /** Of those that wait for another attempt here, or for the broker to take them. */
    long heldBytes() {
        return heldBytes.get();
    }

    /** The message counts as unanswered until its fate is settled, so its queue is not handed over before. */
    void fail(Received message, Throwable cause, EffectiveConfig rules) {
        long afterMs = rules.retryAfterMs(message.attempt());
        String error = describe(cause);
        heldBytes.addAndGet(message.heapBytes());
        loop.execute(() -> {
            warn(message, afterMs, error);
            boolean inPlace = rules.retriesInPlace() && afterMs != Consumption.GIVE_UP;
            if (inPlace) {
                // In one step, or the taker could see room that is not there.
                heldBytes.addAndGet(repeat(message.putAside(1), afterMs, rules) - message.heapBytes());
                settle(message);
            } else {
                handBack(message, afterMs, error);
            }
        });
    }

    /** While the broker cannot take the message, only that is tried again: another delivery would use up an attempt. */
    private void handBack(Received message, long afterMs, String error) {
        message.handBack(afterMs, error).onSuccess(taken -> {
            if (taken || !message.isWanted()) {
                if (taken) {
                    message.progress().ack(message.mark());
                } else {
                    message.progress().nack(message.mark()); // the queue's next owner gets it again
                }
                heldBytes.addAndGet(-message.heapBytes());
                settle(message);
            } else {
                loop.after(WITHOUT_BROKER_MS, () -> handBack(message, afterMs, error));
            }
        });
    }

    private void settle(Received message) {
        message.settle();
        onChange.run();
    }

    @Nullable
    Received pollDue() {
        for (Received again = dueAgain.poll(); again != null; again = dueAgain.poll()) {
            heldBytes.addAndGet(-again.heapBytes());
            if (again.retake()) {
                return again;
            }
        }
        return null;
    }

    /** Returns the bytes that wait here, which those that go back to their line do not. */
    private long repeat(Received again, long afterMs, EffectiveConfig rules) {
        Runnable release = rules.isOrdered() ? lines.putBack(again) : () -> dueAgain.add(again);
        loop.after(afterMs, () -> {
            release.run();
            onChange.run();
        });
        return rules.isOrdered() ? 0 : again.heapBytes();
    }

    private void warn(Received message, long afterMs, String error) {
        if (warning.allows()) {
            LOG.warn(
                    "{}: attempt {} at {} failed with {}. {} (Logged once a minute.)",
                    interest,
                    message.attempt(),
                    message,
                    Text.escape(error),
                    afterMs == Consumption.GIVE_UP
                            ? "It becomes a dead letter."
                            : "It comes again in " + afterMs + " ms.");
        }
    }
}
