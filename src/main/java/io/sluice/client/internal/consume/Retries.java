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

/** Retries one subscriber's failed messages in place, or returns them to the broker. Any thread may call it. */
final class Retries {
    private static final Logger LOG = LoggerFactory.getLogger(Retries.class);
    private static final int MAX_ERROR_LENGTH = 1024;

    /** Between attempts to give a message to a broker that did not take it. */
    private static final long WITHOUT_BROKER_MS = 1000;

    private final Loop loop;
    private final SubscriptionSpec spec;
    private final OrderingQueues ordering;
    private final Runnable onChange;
    private final Queue<StreamedDelivery> dueAgain = new ConcurrentLinkedQueue<>();
    private final AtomicLong heldBytes = new AtomicLong();
    private final LogThrottle warning = new LogThrottle();

    Retries(Loop loop, SubscriptionSpec spec, OrderingQueues ordering, Runnable onChange) {
        this.loop = loop;
        this.spec = spec;
        this.ordering = ordering;
        this.onChange = onChange;
    }

    /** With its causes, a line each. The length also ends a chain of causes that loops. */
    static String describe(Throwable failure) {
        StringBuilder text = new StringBuilder(failure.toString());
        for (Throwable cause = failure.getCause();
                cause != null && text.length() < MAX_ERROR_LENGTH;
                cause = cause.getCause()) {
            text.append("\nCaused by: ").append(cause);
        }
        return text.substring(0, Math.min(text.length(), MAX_ERROR_LENGTH));
    }

    /** Of those that wait for another attempt here, or for the broker to take them. */
    long heldBytes() {
        return heldBytes.get();
    }

    /** The message counts as unanswered until its fate is settled, so its queue is not handed over before. */
    void fail(StreamedDelivery message, Throwable cause, long afterMs, EffectiveConfig config) {
        String error = describe(cause);
        heldBytes.addAndGet(message.heapBytes());
        loop.execute(() -> {
            warn(message, afterMs, error);
            boolean inPlace = config.retriesInPlace() && afterMs != Consumption.GIVE_UP;
            if (inPlace) {
                // In one step, or the poller could see free memory that is not there.
                heldBytes.addAndGet(repeat(message.putAside(1), afterMs, config) - message.heapBytes());
                settle(message);
            } else {
                handBack(message, afterMs, error);
            }
        });
    }

    /** While the broker cannot take the message, only that is tried again: another delivery would use up an attempt. */
    private void handBack(StreamedDelivery message, long afterMs, String error) {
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

    private void settle(StreamedDelivery message) {
        message.settle();
        onChange.run();
    }

    @Nullable
    StreamedDelivery pollDue() {
        for (StreamedDelivery again = dueAgain.poll(); again != null; again = dueAgain.poll()) {
            heldBytes.addAndGet(-again.heapBytes());
            if (again.redeliver()) {
                return again;
            }
        }
        return null;
    }

    /** Returns the bytes that wait here, which those that go back to their ordering queue do not. */
    private long repeat(StreamedDelivery again, long afterMs, EffectiveConfig config) {
        Runnable release = config.isOrdered() ? ordering.putBack(again) : () -> dueAgain.add(again);
        loop.after(afterMs, () -> {
            release.run();
            onChange.run();
        });
        return config.isOrdered() ? 0 : again.heapBytes();
    }

    private void warn(StreamedDelivery message, long afterMs, String error) {
        if (warning.allows()) {
            LOG.warn(
                    "{}: attempt {} at {} failed with {}. {} (Logged once a minute.)",
                    spec,
                    message.attempt(),
                    message,
                    Text.escape(error),
                    afterMs == Consumption.GIVE_UP
                            ? "It becomes a dead letter."
                            : "It comes again in " + afterMs + " ms.");
        }
    }
}
