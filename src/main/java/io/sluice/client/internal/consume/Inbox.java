package io.sluice.client.internal.consume;

import io.sluice.client.internal.loop.Loop;
import io.sluice.model.SluiceException;
import io.sluice.model.Text;
import io.sluice.thread.LogThrottle;
import io.sluice.wire.batch.Compressors;
import io.sluice.wire.call.ConfigPush;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The messages that have arrived for one subscriber, bounded by its credit. The loop fills it, and any thread may
 * acknowledge. One thread at a time, the <em>poller</em>, calls {@link #poll}.
 */
final class Inbox {
    private static final Logger LOG = LoggerFactory.getLogger(Inbox.class);
    private static final long MAX_HELD_BYTES = 32 << 20;

    private final Loop loop;
    private final SubscriptionSpec spec;
    private final Runnable onChange;
    private final Queue<ReceivedChunk> arrived = new ConcurrentLinkedQueue<>();
    private final OrderingQueues ordering = new OrderingQueues();
    private final Retries retries;
    private final PrefetchBuffer prefetched;
    private final AtomicInteger unanswered = new AtomicInteger();
    private final LogThrottle fullWarning = new LogThrottle();
    private @Nullable ReceivedChunk current;
    private volatile EffectiveConfig config;
    private volatile @Nullable Throwable failure;
    private volatile boolean ended;

    /** {@code onChange} runs, on any thread, when the poller should poll again. */
    Inbox(Loop loop, SubscriptionSpec spec, Runnable onChange) {
        this.loop = loop;
        this.spec = spec;
        this.onChange = onChange;
        this.retries = new Retries(loop, spec, ordering, onChange);
        this.prefetched = new PrefetchBuffer(loop, onChange);
        this.config = new EffectiveConfig(0, false, false, spec.settings().clientDefaults());
    }

    Loop loop() {
        return loop;
    }

    void wake() {
        onChange.run();
    }

    SubscriptionSpec spec() {
        return spec;
    }

    EffectiveConfig config() {
        return config;
    }

    PrefetchBuffer prefetched() {
        return prefetched;
    }

    /** For a poller that found nothing, and has demand for this many. A shared group's messages must be requested. */
    void want(int count) {
        if (config.shared()) {
            prefetched.want(Math.min(count, spec.settings().maxUnacknowledged() - unanswered.get()));
        }
    }

    /** Every broker pushes the same config, but one may be behind. */
    void onConfig(ConfigPush push) {
        if (push.version() >= config.version()) {
            config = new EffectiveConfig(
                    push.version(),
                    push.broadcast(),
                    push.shared(),
                    push.settings().over(spec.settings().clientDefaults()));
        }
        recheck();
    }

    /** For when something that was held back may be free to go, or no longer wanted. */
    void recheck() {
        ordering.recheck();
        onChange.run();
    }

    void add(ReceivedChunk chunk) {
        if (!ended) {
            arrived.add(chunk);
            onChange.run();
        }
    }

    /** Each new session brings new credit, so what an old one left must not wait for a slow poller. */
    void discard(SubscriptionSession session) {
        arrived.removeIf(chunk -> chunk.cameIn(session));
    }

    void interrupt(QueueProgress progress) {
        progress.suspend();
        ordering.interrupt(progress);
    }

    /** Nothing more can be taken. Only the first call counts. */
    synchronized void end(@Nullable Throwable cause) {
        if (!ended) {
            failure = cause;
            ended = true;
            arrived.clear();
        }
    }

    /** As {@link #end}, and wakes the poller. */
    void endAndSignal(@Nullable Throwable cause) {
        end(cause);
        onChange.run();
    }

    boolean hasEnded() {
        return ended;
    }

    @Nullable
    Throwable failure() {
        return failure;
    }

    @Nullable
    DeliveryAttempt poll() {
        return poll(new Object());
    }

    /** Messages that are polled for one {@code call} are handled together, and so need not wait for one another. */
    @Nullable
    DeliveryAttempt poll(Object call) {
        EffectiveConfig now = config;
        if (ended || now.isPaused()) {
            return null;
        }
        DeliveryAttempt next = retries.pollDue();
        try {
            next = next != null ? next : ordering.poll(now, call);
            next = next != null ? next : pollNew(now, call);
            next = next != null ? next : prefetched.poll();
        } catch (RuntimeException undecodable) {
            end(SluiceException.from(undecodable));
        } catch (LinkageError e) {
            // The message is sound, so it must not become a dead letter.
            end(Compressors.unusable(e));
        }
        if (next != null) {
            unanswered.incrementAndGet();
            next.onHandedOver();
        }
        return next;
    }

    void onFailed(StreamedDelivery message, Throwable cause, long retryAfterMs) {
        retries.fail(message, cause, retryAfterMs, config);
    }

    /** {@code key} is the ordering key that the message held, if any. */
    void onSettled(StreamedDelivery message, @Nullable Object key) {
        if (key != null) {
            ordering.vacate(message, key);
        }
        onAnswered();
        if (key != null) {
            onChange.run();
        }
    }

    void onAnswered() {
        if (unanswered.getAndDecrement() == spec.settings().maxUnacknowledged()) {
            onChange.run();
        }
    }

    private @Nullable StreamedDelivery pollNew(EffectiveConfig now, Object call) {
        while (!isFull()) {
            StreamedDelivery next = current == null ? null : current.next(this);
            if (next != null && ordering.admit(next, now, call)) {
                return next;
            }
            if (next == null) {
                boolean isExpanding = current != null && !current.isExhausted();
                current = isExpanding ? current : arrived.poll();
                if (isExpanding || current == null) {
                    break;
                }
            }
        }
        return null;
    }

    private boolean isFull() {
        int count = unanswered.get();
        long bytes = retries.heldBytes();
        boolean tooMany = count >= spec.settings().maxUnacknowledged() || bytes >= MAX_HELD_BYTES;
        if (tooMany && fullWarning.allows()) {
            LOG.warn(
                    "{} takes no new messages until some are acknowledged. {} await ack() or nack(), of at most {},"
                            + " and {} await another attempt, of at most {}.",
                    spec,
                    count,
                    spec.settings().maxUnacknowledged(),
                    Text.bytes(bytes),
                    Text.bytes(MAX_HELD_BYTES));
        }
        return tooMany || ordering.waitingBytes() >= MAX_HELD_BYTES;
    }
}
