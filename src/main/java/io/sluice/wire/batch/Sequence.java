package io.sluice.wire.batch;

import io.sluice.model.Limits;
import io.sluice.wire.Bytes;

/**
 * The sequence number of an idempotent producer's batch in one queue. The broker stores each number once and in order:
 * a gap is refused with {@code OUT_OF_SEQUENCE}, and a duplicate gets its original receipt.
 *
 * @param producerId random, and not 0; a producer takes a new one to start again from 0
 * @param number counts batches, from 0
 * @param unanswered how far below this number the producer's lowest unanswered batch is, and so how many earlier
 *     receipts the broker must keep; below {@link Limits#MAX_UNANSWERED_BATCHES}
 * @param resent whether an earlier attempt may have stored this batch
 */
public record Sequence(long producerId, long number, int unanswered, boolean resent) {
    /** For producers that are not idempotent, and so have no protection from duplicates. */
    public static final Sequence NONE = new Sequence(0, 0, 0, false);

    public Sequence {
        if (number < 0 || unanswered < 0 || unanswered >= Limits.MAX_UNANSWERED_BATCHES) {
            throw Bytes.malformed("batch %s claims %s unanswered before it, and the limit is %s"
                    .formatted(number, unanswered, Limits.MAX_UNANSWERED_BATCHES - 1));
        }
    }

    public boolean isIdempotent() {
        return producerId != 0;
    }
}
