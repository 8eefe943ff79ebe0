package io.sluice.broker.fetch;

import io.sluice.heap.HeapLimit;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import java.util.concurrent.atomic.AtomicLong;

/** The heap that a broker's connected consumers hold: a queue that one is granted, or a pull that waits. Thread-safe. */
public final class ReaderBudget {
    private final long maxBytes;
    private final AtomicLong usedBytes = new AtomicLong();

    public ReaderBudget() {
        this((long) HeapLimit.GROUP_QUEUES.max() * HeapLimit.GROUP_QUEUES.entryBytes());
    }

    public ReaderBudget(long maxBytes) {
        this.maxBytes = maxBytes;
    }

    /** Throws {@code LIMIT_REACHED} unless there is room. */
    public void reserve(long bytes) {
        if (usedBytes.addAndGet(bytes) > maxBytes && bytes > 0) {
            release(bytes);
            throw new SluiceException(
                    ErrorCode.LIMIT_REACHED,
                    "There is no room for this consumer: " + HeapLimit.GROUP_QUEUES.describe());
        }
    }

    public void release(long bytes) {
        usedBytes.addAndGet(-bytes);
    }
}
