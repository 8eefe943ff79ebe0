package io.sluice.client.internal.produce;

import io.sluice.model.SendFailure;
import io.sluice.wire.batch.Batch;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A batch that has been sent at least once. Its sequence number and bytes are the same in every attempt. */
final class ProducerBatch {
    final QueueAccumulator accumulator;
    final long number;
    final List<PendingSend> sends;

    Batch batch;

    /** A batch that is to be compressed is on the heap, so a worker may read it whatever becomes of its sends. */
    boolean needsCompressing;

    boolean inFlight;

    /** An attempt went unanswered or ended unknown, so no later refusal can show that it was not stored. */
    boolean inDoubt;

    /** How the last attempt failed, until its accumulator has acted on it. */
    @Nullable
    SendFailure failure;

    ProducerBatch(
            QueueAccumulator accumulator, long number, Batch batch, boolean needsCompressing, List<PendingSend> sends) {
        this.accumulator = accumulator;
        this.number = number;
        this.batch = batch;
        this.needsCompressing = needsCompressing;
        this.sends = sends;
        sends.forEach(send -> send.batch = this);
    }

    /** Returns how many of its sends have gone before, in this batch or another. */
    int countAttempt() {
        int repeated = 0;
        for (PendingSend send : sends) {
            repeated += send.wasSent ? 1 : 0;
            send.wasSent = true;
        }
        return repeated;
    }

    /** Takes the form in which it goes from now on. */
    void onCompressed(Batch compressed) {
        batch = compressed;
        needsCompressing = false;
    }

    boolean mayBeStored() {
        return inFlight || inDoubt;
    }

    /** Whether nobody is waiting for it any more. */
    boolean isAbandoned() {
        for (int i = sends.size() - 1; i >= 0; i--) {
            if (!sends.get(i).finished) {
                return false;
            }
        }
        return true;
    }

    void release() {
        batch.bytes().release();
    }
}
