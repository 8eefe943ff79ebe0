package io.sluice.client.internal.consume;

import io.sluice.client.internal.loop.Loop;
import io.sluice.model.SluiceException;
import io.sluice.model.Text;
import io.sluice.thread.LogThrottle;
import io.sluice.wire.call.ConfigPush;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What has arrived for one subscriber. Credit bounds it. The loop fills it, answers come from any thread, and one
 * thread at a time, the <em>taker</em>, calls {@link #poll}.
 */
final class Inbox {
    private static final Logger LOG = LoggerFactory.getLogger(Inbox.class);
    private static final long MAX_HELD_BYTES = 32 << 20;

    private final Interest interest;
    private final Runnable onChange;
    private final Queue<ReceivedChunk> arrived = new ConcurrentLinkedQueue<>();
    private final OrderingQueues lines = new OrderingQueues();
    private final Retries retries;
    private final PrefetchBuffer shelf;
    private final AtomicInteger unanswered = new AtomicInteger();
    private final LogThrottle fullWarning = new LogThrottle();
    private @Nullable ReceivedChunk current;
    private volatile EffectiveConfig rules;
    private volatile @Nullable Throwable failure;
    private volatile boolean ended;

    /** {@code onChange} runs, on any thread, when the taker should look again. */
    Inbox(Loop loop, Interest interest, Runnable onChange) {
        this.interest = interest;
        this.onChange = onChange;
        this.retries = new Retries(loop, interest, lines, onChange);
        this.shelf = new PrefetchBuffer(loop, onChange);
        this.rules = new EffectiveConfig(0, false, false, interest.settings().wishes());
    }

    Interest interest() {
        return interest;
    }

    EffectiveConfig rules() {
        return rules;
    }

    PrefetchBuffer shelf() {
        return shelf;
    }

    /** For a taker that has found nothing, and could begin this many. A shared group's messages must be asked for. */
    void want(int count) {
        if (rules.shared()) {
            shelf.want(Math.min(count, interest.settings().maxUnacknowledged() - unanswered.get()));
        }
    }

    /** Each broker says the same, but one may be behind. */
    void steer(ConfigPush steer) {
        if (steer.version() >= rules.version()) {
            rules = new EffectiveConfig(
                    steer.version(),
                    steer.broadcast(),
                    steer.shared(),
                    steer.settings().over(interest.settings().wishes()));
        }
        lookAgain();
    }

    /** For when something that was held back may be free to go, or no longer wanted. */
    void lookAgain() {
        lines.lookAgain();
        onChange.run();
    }

    void add(ReceivedChunk stretch) {
        if (!ended) {
            arrived.add(stretch);
            onChange.run();
        }
    }

    /** Each new session brings new credit, so what an old one left must not wait for a slow taker. */
    void discard(SubscriptionSession session) {
        arrived.removeIf(stretch -> stretch.cameIn(session));
    }

    void interrupt(QueueProgress progress) {
        progress.suspend();
        lines.interrupt(progress);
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
    Attempt poll() {
        return poll(new Object());
    }

    /** Messages that are polled for one {@code call} are handled together, and so need not wait for one another. */
    @Nullable
    Attempt poll(Object call) {
        EffectiveConfig now = rules;
        if (ended || now.isPaused()) {
            return null;
        }
        Attempt next = retries.pollDue();
        try {
            next = next != null ? next : lines.poll(now, call);
            next = next != null ? next : pollNew(now, call);
            next = next != null ? next : shelf.poll();
        } catch (RuntimeException undecodable) {
            end(SluiceException.from(undecodable));
        }
        if (next != null) {
            unanswered.incrementAndGet();
            next.onHandedOver();
        }
        return next;
    }

    void onFailed(Received message, Throwable cause) {
        retries.fail(message, cause, rules);
    }

    /** {@code key} is the one that it has occupied in its line, if any. */
    void onSettled(Received message, @Nullable Object key) {
        if (key != null) {
            lines.vacate(message, key);
        }
        onAnswered();
        if (key != null) {
            onChange.run();
        }
    }

    void onAnswered() {
        if (unanswered.getAndDecrement() == interest.settings().maxUnacknowledged()) {
            onChange.run();
        }
    }

    private @Nullable Received pollNew(EffectiveConfig now, Object call) {
        while (!isFull()) {
            Received next = current == null ? null : current.next(this);
            if (next != null && lines.admit(next, now, call)) {
                return next;
            }
            current = next != null ? current : arrived.poll();
            if (current == null) {
                break;
            }
        }
        return null;
    }

    private boolean isFull() {
        int count = unanswered.get();
        long bytes = retries.heldBytes();
        boolean tooMany = count >= interest.settings().maxUnacknowledged() || bytes >= MAX_HELD_BYTES;
        if (tooMany && fullWarning.allows()) {
            LOG.warn(
                    "{} takes no new messages until some are acknowledged. {} await ack() or nack(), of at most {},"
                            + " and {} await another attempt, of at most {}.",
                    interest,
                    count,
                    interest.settings().maxUnacknowledged(),
                    Text.bytes(bytes),
                    Text.bytes(MAX_HELD_BYTES));
        }
        return tooMany || lines.waitingBytes() >= MAX_HELD_BYTES;
    }
}
