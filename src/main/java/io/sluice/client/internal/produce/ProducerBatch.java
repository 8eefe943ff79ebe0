package io.sluice.client.internal.produce;

import io.sluice.model.SendFailure;
import io.sluice.wire.batch.Batch;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A batch that has been sent at least once. Its sequence number and bytes are the same in every attempt. */
final class ProducerBatch {
    final QueueAccumulator accumulator;
    final long number;
    final Batch batch;
    final List<PendingSend> sends;

    boolean inFlight;

    /** An attempt went unanswered or ended unknown, so no later refusal can show that it was not stored. */
    boolean inDoubt;

    /** How the last attempt failed, until its accumulator has acted on it. */
    @Nullable
    SendFailure failure;

    ProducerBatch(QueueAccumulator accumulator, long number, Batch batch, List<PendingSend> sends) {
        this.accumulator = accumulator;
        this.number = number;
        this.batch = batch;
        this.sends = sends;
        sends.forEach(send -> send.batch = this);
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
