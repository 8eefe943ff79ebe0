package io.sluice.client.internal.consume;

import io.sluice.client.Delivery;
import io.sluice.client.internal.loop.Loop;
import io.sluice.client.internal.loop.Throttle;
import io.sluice.model.SluiceException;
import io.sluice.model.Text;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What has arrived for one subscriber. Credit bounds it. The loop fills it, answers come from any thread, and one
 * thread at a time, the <em>taker</em>, calls {@link #poll}.
 */
final class Inbox {
    private static final Logger LOG = LoggerFactory.getLogger(Inbox.class);

    private static final long MAX_RETRY_BYTES = 32 << 20;
    private static final long FIRST_RETRY_MS = 100;
    private static final long LONGEST_RETRY_MS = 30_000;

    private final Loop loop;
    private final Interest interest;
    private final Runnable onChange;
    private final Queue<Stretch> arrived = new ConcurrentLinkedQueue<>();
    private final Queue<Received> dueAgain = new ConcurrentLinkedQueue<>();
    private final AtomicInteger unanswered = new AtomicInteger();
    private final AtomicLong retryBytes = new AtomicLong();
    private final Throttle fullWarning = new Throttle();
    private final Throttle nackWarning = new Throttle();

    private @Nullable Stretch current;
    private volatile @Nullable Throwable failure;
    private volatile boolean ended;

    /** {@code onChange} runs, on any thread, when the taker should look again. */
    Inbox(Loop loop, Interest interest, Runnable onChange) {
        this.loop = loop;
        this.interest = interest;
        this.onChange = onChange;
    }

    Interest interest() {
        return interest;
    }

    void add(Stretch stretch) {
        if (!ended) {
            arrived.add(stretch);
            onChange.run();
        }
    }

    /** Each new session brings new credit, so what an old one left must not wait for a slow taker. */
    void discard(Session session) {
        arrived.removeIf(stretch -> stretch.cameIn(session));
    }

    /** Nothing more can be taken. Only the first call counts. */
    synchronized void end(@Nullable Throwable cause) {
        if (!ended) {
            failure = cause;
            ended = true;
            arrived.clear();
        }
    }

    /** As {@link #end}, and tells the taker. */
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
    Delivery poll() {
        if (ended) {
            return null;
        }
        Received next = pollRetry();
        try {
            next = next != null || isFull() ? next : pollNew();
        } catch (RuntimeException undecodable) {
            end(SluiceException.from(undecodable));
        }
        if (next != null) {
            unanswered.incrementAndGet();
        }
        return next;
    }

    void onAnswered() {
        if (unanswered.getAndDecrement() == interest.settings().maxUnacknowledged()) {
            onChange.run();
        }
    }

    void retryLater(Received again, Throwable cause) {
        retryBytes.addAndGet(again.heapBytes());
        long delayMs = Math.min(LONGEST_RETRY_MS, FIRST_RETRY_MS << Math.min(again.attempt() - 2, 16));
        loop.execute(() -> {
            if (nackWarning.allows()) {
                LOG.warn(
                        "{}: attempt {} at {} failed with {}. It will be repeated. (Logged once a minute.)",
                        interest,
                        again.attempt() - 1,
                        again,
                        Text.escape(cause.toString()));
            }
            loop.after(delayMs, () -> {
                dueAgain.add(again);
                onChange.run();
            });
        });
    }

    private @Nullable Received pollRetry() {
        for (Received again = dueAgain.poll(); again != null; again = dueAgain.poll()) {
            retryBytes.addAndGet(-again.heapBytes());
            if (again.retake()) {
                return again;
            }
        }
        return null;
    }

    private @Nullable Received pollNew() {
        while (true) {
            Received next = current == null ? null : current.next(this);
            if (next != null) {
                return next;
            }
            current = arrived.poll();
            if (current == null) {
                return null;
            }
        }
    }

    private boolean isFull() {
        int count = unanswered.get();
        long bytes = retryBytes.get();
        boolean full = count >= interest.settings().maxUnacknowledged() || bytes >= MAX_RETRY_BYTES;
        if (full && fullWarning.allows()) {
            LOG.warn(
                    "{} takes no new messages until some are acknowledged. {} await ack() or nack(), of at most {},"
                            + " and {} await another attempt, of at most {}.",
                    interest,
                    count,
                    interest.settings().maxUnacknowledged(),
                    Text.bytes(bytes),
                    Text.bytes(MAX_RETRY_BYTES));
        }
        return full;
    }
}
