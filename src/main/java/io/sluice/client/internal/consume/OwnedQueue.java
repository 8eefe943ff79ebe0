package io.sluice.client.internal.consume;

import io.sluice.thread.MonotonicClock;
import io.sluice.wire.QueueCommit;
import io.sluice.wire.call.QueueGrant;
import org.jspecify.annotations.Nullable;

/** A queue under one grant. Its final fields may be read on any thread. */
final class OwnedQueue {
    private static final long STUCK_AFTER_MS = 60_000;

    final BrokerFeed feed;
    final String broker;
    final int number;
    final long token;
    final QueueProgress progress;
    final int generation;

    private final long grantedOffset;

    /** Unknown at first, so that the offset at which a new group starts is committed too. */
    private long committedOffset = -1;

    private long watchedOffset = -1;
    private long stuckAtMs;

    /** Goes on from {@code earlier}, unless someone has moved the group back since, in order to read again. */
    OwnedQueue(BrokerFeed feed, String broker, QueueGrant grant, @Nullable OwnedQueue earlier) {
        this.feed = feed;
        this.broker = broker;
        this.number = grant.queue();
        this.token = grant.token();
        this.grantedOffset = grant.offset();
        if (earlier != null && grant.offset() >= Math.max(earlier.grantedOffset, earlier.committedOffset)) {
            progress = earlier.progress;
        } else {
            if (earlier != null) {
                earlier.progress.stop();
            }
            progress = new QueueProgress();
        }
        this.generation = progress.open(grant.offset());
    }

    QueueCommit position(boolean release) {
        return new QueueCommit(number, token, progress.position(), release);
    }

    boolean hasUncommitted() {
        return progress.position() != committedOffset;
    }

    void onCommitted(long offset) {
        committedOffset = offset;
    }

    /** True once for each message that holds the position for a minute. */
    boolean checkStuck() {
        long offset = progress.isHeldBack() ? progress.position() : -1;
        if (offset != watchedOffset) {
            watchedOffset = offset;
            stuckAtMs = MonotonicClock.nowMs() + STUCK_AFTER_MS;
        } else if (offset >= 0 && MonotonicClock.nowMs() >= stuckAtMs) {
            stuckAtMs = Long.MAX_VALUE;
            return true;
        }
        return false;
    }
}
