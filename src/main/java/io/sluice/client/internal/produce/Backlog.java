package io.sluice.client.internal.produce;

import io.sluice.client.internal.loop.Callers;
import io.sluice.model.Receipt;
import io.sluice.model.SendFailure;
import io.vertx.core.Context;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * A producer's unfinished sends in the order of their arrival, and so of their deadlines, and the memory they take.
 *
 * <pre>
 * oldest ... accepted, within bufferBytes ... | firstWaiting ... waiting, within waitingBytes ... newest
 * </pre>
 */
final class Backlog {
    private final long bufferBytes;
    private final long limitBytes;
    private final Runnable onSpaceFreed;

    /** Counts the sends that are still on their way to the event loop too. */
    private final AtomicLong reservedBytes = new AtomicLong();

    private @Nullable PendingSend oldest;
    private @Nullable PendingSend firstWaiting;
    private @Nullable PendingSend newest;
    private long acceptedBytes;

    /** {@code onSpaceFreed} runs whenever sends have finished. */
    Backlog(ProducerSettings settings, Runnable onSpaceFreed) {
        this.bufferBytes = settings.bufferBytes();
        this.limitBytes = settings.bufferBytes() + settings.waitingBytes();
        this.onSpaceFreed = onSpaceFreed;
    }

    /** From any thread. A lone message always fits. */
    boolean reserve(PendingSend send) {
        long before = reservedBytes.getAndAdd(send.sizeBytes);
        if (before > 0 && before + send.sizeBytes > limitBytes) {
            reservedBytes.addAndGet(-send.sizeBytes);
            return false;
        }
        return true;
    }

    /** From any thread. */
    long reservedBytes() {
        return reservedBytes.get();
    }

    void add(PendingSend send) {
        send.older = newest;
        if (newest == null) {
            oldest = send;
        } else {
            newest.newer = send;
        }
        newest = send;
        if (firstWaiting == null) {
            firstWaiting = send;
        }
    }

    /** The next send that fits in the buffer. The caller gives it a holder. */
    @Nullable
    PendingSend accept() {
        PendingSend send = firstWaiting;
        if (send == null || (acceptedBytes > 0 && acceptedBytes + send.sizeBytes > bufferBytes)) {
            return null;
        }
        firstWaiting = send.newer;
        acceptedBytes += send.sizeBytes;
        return send;
    }

    @Nullable
    PendingSend oldest() {
        return oldest;
    }

    void fail(PendingSend send, SendFailure failure) {
        if (!send.finished) {
            remove(send);
            reservedBytes.addAndGet(-send.sizeBytes);
            send.signal(failure);
            onSpaceFreed.run();
        }
    }

    /** Finishes a batch's sends, with one thread hop for each run of them that share a context. */
    void succeed(List<PendingSend> sends, String broker, int queue, long firstOffset) {
        Receipt[] receipts = new Receipt[sends.size()];
        long freedBytes = 0;
        for (int i = 0; i < receipts.length; i++) {
            PendingSend send = sends.get(i);
            if (!send.finished) {
                remove(send);
                freedBytes += send.sizeBytes;
                receipts[i] = new Receipt(
                                send.id, send.message.topic(), broker, queue, firstOffset < 0 ? -1 : firstOffset + i)
                        .due(send.dueMs() < 0 ? -firstOffset : send.dueMs());
            }
        }
        reservedBytes.addAndGet(-freedBytes);
        int from = 0;
        for (int to = 1; to <= receipts.length; to++) {
            Context context = sends.get(from).context;
            if (to == receipts.length || sends.get(to).context != context) {
                Callers.runOn(context, signals(sends, receipts, from, to));
                from = to;
            }
        }
        onSpaceFreed.run();
    }

    private static Runnable signals(List<PendingSend> sends, Receipt[] receipts, int from, int to) {
        return () -> {
            for (int i = from; i < to; i++) {
                if (receipts[i] != null) {
                    sends.get(i).signal(receipts[i]);
                }
            }
        };
    }

    private void remove(PendingSend send) {
        send.finished = true;
        if (send.holder != null) {
            acceptedBytes -= send.sizeBytes;
        }
        if (send == firstWaiting) {
            firstWaiting = send.newer;
        }
        if (send.older == null) {
            oldest = send.newer;
        } else {
            send.older.newer = send.newer;
        }
        if (send.newer == null) {
            newest = send.older;
        } else {
            send.newer.older = send.older;
        }
        send.older = null;
        send.newer = null;
    }
}
