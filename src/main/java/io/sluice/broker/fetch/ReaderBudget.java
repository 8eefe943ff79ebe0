package io.sluice.broker.fetch;

import io.sluice.heap.HeapLimit;
import io.sluice.model.ErrorCode;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The heap that a broker's connected consumers hold: a queue that one is granted or pulls from, a subscription, or a
 * pull that waits. Thread-safe.
 */
public final class ReaderBudget {
    /** Once three quarters of the budget are in use, a client that holds more than this gets no more. */
    private static final long FAIR_SHARE_BYTES = 32 << 10;

    /** What one self-assigning client holds. */
    public final class Account {
        private long heldBytes;
        private boolean isClosed;

        /** A negative number gives bytes back. Throws {@code LIMIT_REACHED} unless there is room. */
        public synchronized void add(long bytes) {
            if (!isClosed) {
                reserve(bytes, heldBytes + bytes > FAIR_SHARE_BYTES ? maxBytes / 4 * 3 : maxBytes);
                heldBytes += bytes;
            }
        }

        public synchronized void close() {
            add(-heldBytes);
            isClosed = true;
        }
    }

    private final long maxBytes;
    private final AtomicLong usedBytes = new AtomicLong();

    public ReaderBudget() {
        this((long) HeapLimit.GROUP_QUEUES.max() * HeapLimit.GROUP_QUEUES.entryBytes());
    }

    public ReaderBudget(long maxBytes) {
        this.maxBytes = maxBytes;
    }

    /** A negative number gives bytes back. Throws {@code LIMIT_REACHED} unless there is room. */
    public void reserve(long bytes) {
        reserve(bytes, maxBytes);
    }

    public Account open() {
        return new Account();
    }

    private void reserve(long bytes, long limitBytes) {
        if (usedBytes.addAndGet(bytes) > limitBytes && bytes > 0) {
            usedBytes.addAndGet(-bytes);
            throw ErrorCode.LIMIT_REACHED.exception(
                    "There is no room for this consumer: " + HeapLimit.GROUP_QUEUES.describe());
        }
    }
}
