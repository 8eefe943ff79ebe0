package io.sluice.client.internal.consume;

import io.sluice.client.internal.trace.Handling;
import io.sluice.client.internal.trace.Tracing;
import io.sluice.client.spi.ClientListener.Outcome;
import io.sluice.model.Attributes;
import io.sluice.wire.Consumption;
import io.smallrye.mutiny.Uni;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** One attempt to deliver a message. */
public abstract class DeliveryAttempt {
    final Inbox inbox;
    final Content content;
    final int attempt;
    private final AtomicBoolean answered = new AtomicBoolean();
    private volatile @Nullable Handling handling;

    DeliveryAttempt(Inbox inbox, Content content, int attempt) {
        this.inbox = inbox;
        this.content = content;
        this.attempt = attempt;
    }

    public Attributes attributes() {
        return content.attributes();
    }

    public String topic() {
        return inbox.spec().shownTopic();
    }

    public abstract String broker();

    public abstract int queue();

    public abstract long offset();

    public long storeTimeMs() {
        return content.storeTimeMs();
    }

    public byte[] body() {
        return content.payload().read();
    }

    public ByteBuffer bodyBuffer() {
        return content.payload().view();
    }

    public int attempt() {
        return attempt;
    }

    /** Makes its lease, if it has one, end this long from now. */
    public abstract Uni<Void> extend(long leaseMs);

    @Override
    public String toString() {
        return "offset %s of %s in queue %s on %s".formatted(offset(), topic(), queue(), broker());
    }

    void onHandedOver() {
        Tracing tracing = inbox.spec().tracing();
        if (tracing.isOn()) {
            handling = tracing.onHandedOver(inbox.spec().group(), topic(), content::attributes, attempt);
        }
    }

    /** Calls the application with it, in its span if it has one. */
    void within(Runnable call) {
        Handling traced = handling;
        if (traced == null) {
            call.run();
        } else {
            traced.within(call);
        }
    }

    /** With null, acknowledges it. */
    public void answer(@Nullable Throwable failure) {
        if (answered.compareAndSet(false, true)) {
            if (failure == null) {
                endHandling(Outcome.ACKNOWLEDGED, null);
                onAcknowledged();
            } else {
                fail(failure, inbox.config().retryAfterMs(attempt));
            }
        }
    }

    /** Makes it a dead letter, unless it has been answered. */
    public void reject(Throwable cause) {
        if (answered.compareAndSet(false, true)) {
            fail(cause, Consumption.GIVE_UP);
        }
    }

    boolean isAnswered() {
        return answered.get();
    }

    /** This or {@link #onFailed} is called once, on any thread. */
    abstract void onAcknowledged();

    abstract void onFailed(Throwable cause, long retryAfterMs);

    private void fail(Throwable cause, long retryAfterMs) {
        endHandling(retryAfterMs == Consumption.GIVE_UP ? Outcome.DEAD_LETTER : Outcome.RETRY, cause);
        onFailed(cause, retryAfterMs);
    }

    private void endHandling(Outcome outcome, @Nullable Throwable failure) {
        Handling traced = handling;
        if (traced != null) {
            traced.end(outcome, failure);
        }
    }
}
