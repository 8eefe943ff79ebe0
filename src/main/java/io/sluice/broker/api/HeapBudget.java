package io.sluice.broker.api;

import io.sluice.heap.HeapLimit;
import io.sluice.model.ErrorCode;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;

/** One share of the heap, for what connected clients hold while they stay. Thread-safe. */
public final class HeapBudget {
    /** Once three quarters of the budget are in use, a client that holds more than this gets no more. */
    private static final long FAIR_SHARE_BYTES = 32 << 10;

    /** What one connection holds. */
    public final class Account {
        private long heldBytes;
        private boolean isClosed;

        /** A negative number gives bytes back. Throws {@code LIMIT_REACHED} unless there is room. */
        public synchronized void add(long bytes) {
            if (!isClosed) {
                long allBytes = maxBytes.getAsLong();
                reserve(bytes, heldBytes + bytes > FAIR_SHARE_BYTES ? allBytes / 4 * 3 : allBytes);
                heldBytes += bytes;
            }
        }

        public synchronized void close() {
            add(-heldBytes);
            isClosed = true;
        }
    }

    private final String holder;
    private final HeapLimit limit;
    private final LongSupplier maxBytes;
    private final AtomicLong usedBytes = new AtomicLong();

    /** {@code holder} is what a refusal calls the one that it refuses. */
    public HeapBudget(String holder, HeapLimit limit) {
        this(holder, limit, () -> (long) limit.max() * limit.entryBytes());
    }

    public HeapBudget(String holder, HeapLimit limit, LongSupplier maxBytes) {
        this.holder = holder;
        this.limit = limit;
        this.maxBytes = maxBytes;
    }

    /** A negative number gives bytes back. Throws {@code LIMIT_REACHED} unless there is room. */
    public void reserve(long bytes) {
        reserve(bytes, maxBytes.getAsLong());
    }

    public Account open() {
        return new Account();
    }

    private void reserve(long bytes, long limitBytes) {
        if (usedBytes.addAndGet(bytes) > limitBytes && bytes > 0) {
            usedBytes.addAndGet(-bytes);
            throw ErrorCode.LIMIT_REACHED.exception("There is no room for this " + holder + ": " + limit.describe());
        }
    }
}
