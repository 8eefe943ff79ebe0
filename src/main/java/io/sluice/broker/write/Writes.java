package io.sluice.broker.write;

import io.sluice.heap.HeapLimit;
import io.sluice.model.SendFailure;
import io.sluice.store.log.Write;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.concurrent.atomic.AtomicLong;

/**
 * One client's writes. When it has too many bytes in flight its connection is no longer read, so TCP makes it wait
 * and no one else does. When the node as a whole has too many, each client is held to one write at a time.
 */
public final class Writes {
    private static final long MAX_CLIENT_BYTES = 8 << 20;
    private static final long MAX_BROKER_BYTES = HeapLimit.WRITES_IN_FLIGHT.max();

    /** What a write costs in objects, whatever its size. */
    private static final int OVERHEAD_BYTES = 1024;

    private final LogPort log;
    private final AtomicLong brokerBytes;
    private final Runnable hold;
    private final Runnable resume;
    private long clientBytes;
    private boolean holding;

    public Writes(LogPort log, AtomicLong brokerBytes, Runnable hold, Runnable resume) {
        this.log = log;
        this.brokerBytes = brokerBytes;
        this.hold = hold;
        this.resume = resume;
    }

    /** Completes once the write is committed, or fails with a {@link SendFailure}. */
    public <W extends Write> Future<W> submit(W write, int sizeBytes) {
        return submit(write, sizeBytes, true);
    }

    /** For a write that nobody waits for, and that should not cost a sync of its own. */
    public <W extends Write> Future<W> submitUnhurried(W write, int sizeBytes) {
        return submit(write, sizeBytes, false);
    }

    private <W extends Write> Future<W> submit(W write, int sizeBytes, boolean urgent) {
        int cost = OVERHEAD_BYTES + sizeBytes;
        clientBytes += cost;
        boolean tooMany = brokerBytes.addAndGet(cost) >= MAX_BROKER_BYTES || clientBytes >= MAX_CLIENT_BYTES;
        if (tooMany && !holding) {
            holding = true;
            hold.run();
        }
        Promise<W> done = Promise.promise();
        log.add(write, urgent || holding, () -> {
            SendFailure failure = write.failure();
            try {
                done.complete(failure == null ? write : null, failure);
            } finally {
                release(cost);
            }
        });
        return done.future();
    }

    private void release(int cost) {
        clientBytes -= cost;
        boolean brokerHasRoom = brokerBytes.addAndGet(-cost) < MAX_BROKER_BYTES;
        if (holding && (clientBytes == 0 || (brokerHasRoom && clientBytes <= MAX_CLIENT_BYTES / 2))) {
            holding = false;
            resume.run();
        }
    }
}
