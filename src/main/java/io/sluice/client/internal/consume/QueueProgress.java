package io.sluice.client.internal.consume;

import org.jspecify.annotations.Nullable;

/**
 * Which messages of one queue have been emitted and are not yet acknowledged. Any thread may call it. Only those
 * messages are remembered, so one that is never acknowledged costs one {@link Mark}, however many follow it.
 *
 * <p>It can outlive a connection. The broker then sends again from the committed offset, and what the subscriber has
 * already had is passed over. Each grant starts a new <em>generation</em>, and nothing that came under an older one is
 * emitted.
 */
final class QueueProgress {
    /** A message that has been emitted. */
    static final class Mark {
        private final long offset;
        private @Nullable Mark lower;
        private @Nullable Mark higher;
        private boolean linked = true;
        private boolean unanswered = true;

        private Mark(long offset) {
            this.offset = offset;
        }

        long offset() {
            return offset;
        }
    }

    private @Nullable Mark lowest;
    private @Nullable Mark highest;
    private int unanswered;
    private int generation;
    private boolean stopped;

    /** How far this generation has got. */
    private long passed;

    private long emittedUpTo;
    private long emittedStoreTimeMs = Long.MIN_VALUE;

    /** Starts a generation at the offset that the broker granted. */
    synchronized int open(long offset) {
        forgetBelow(offset);
        passed = offset;
        return ++generation;
    }

    /** Ends the generation. Another may follow. */
    synchronized void suspend() {
        generation++;
    }

    /** Nothing more is emitted, not even again. Acknowledgements still count. */
    synchronized void stop() {
        generation++;
        stopped = true;
    }

    /** Returns null if the message must not be emitted. */
    synchronized @Nullable Mark take(int fromGeneration, long offset, long storeTimeMs) {
        if (fromGeneration != generation || offset < passed) {
            return null;
        }
        passed = offset + 1;
        if (offset < emittedUpTo) {
            if (storeTimeMs <= emittedStoreTimeMs) {
                return null;
            }
            // A newer message at an old offset: the broker lost the end of its log, which ASYNC_FLUSH allows.
            forgetFrom(offset);
        }
        emittedUpTo = offset + 1;
        emittedStoreTimeMs = Math.max(emittedStoreTimeMs, storeTimeMs);
        return link(new Mark(offset));
    }

    /** The messages from this offset on count as never taken, so the next generation brings them again. */
    synchronized void rewindTo(long offset) {
        forgetFrom(offset);
        passed = Math.min(passed, offset);
        emittedUpTo = Math.min(emittedUpTo, offset);
    }

    /** Moves past messages that were filtered out, and gaps. */
    synchronized void pass(int fromGeneration, long nextOffset) {
        if (fromGeneration == generation) {
            passed = Math.max(passed, nextOffset);
        }
    }

    synchronized void ack(Mark mark) {
        if (mark.linked) {
            unlink(mark);
        }
    }

    /** The subscriber has given the message back. It goes on holding the position. */
    synchronized void nack(Mark mark) {
        if (mark.unanswered) {
            mark.unanswered = false;
            unanswered--;
        }
    }

    synchronized boolean isWanted(Mark mark) {
        return !stopped && mark.linked;
    }

    /** Whether a message that was given back may be emitted again. */
    synchronized boolean redeliver(Mark mark) {
        if (!isWanted(mark)) {
            return false;
        }
        mark.unanswered = true;
        unanswered++;
        return true;
    }

    /** The offset to commit: everything below it is acknowledged, or was not for this subscriber. */
    synchronized long position() {
        return lowest == null ? passed : Math.min(passed, lowest.offset);
    }

    synchronized boolean isHeldBack() {
        return lowest != null;
    }

    /** Whether the subscriber owes an answer for any message. */
    synchronized boolean awaitsAnswers() {
        return unanswered > 0;
    }

    private void forgetFrom(long offset) {
        while (highest != null && highest.offset >= offset) {
            unlink(highest);
        }
    }

    private void forgetBelow(long offset) {
        while (lowest != null && lowest.offset < offset) {
            unlink(lowest);
        }
    }

    private Mark link(Mark mark) {
        mark.lower = highest;
        if (highest == null) {
            lowest = mark;
        } else {
            highest.higher = mark;
        }
        highest = mark;
        unanswered++;
        return mark;
    }

    private void unlink(Mark mark) {
        nack(mark);
        mark.linked = false;
        if (mark.lower == null) {
            lowest = mark.higher;
        } else {
            mark.lower.higher = mark.higher;
        }
        if (mark.higher == null) {
            highest = mark.lower;
        } else {
            mark.higher.lower = mark.lower;
        }
        mark.lower = null;
        mark.higher = null;
    }
}
