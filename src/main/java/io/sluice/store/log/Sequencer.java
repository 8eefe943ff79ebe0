package io.sluice.store.log;

import io.sluice.heap.HeapLimit;
import io.sluice.model.ErrorCode;
import io.sluice.model.SendFailure;
import io.sluice.store.format.LogRecord;
import io.sluice.store.format.QueueKey;
import io.sluice.store.state.LogState;
import io.sluice.store.state.ProducerTable;
import io.sluice.wire.batch.Sequence;
import org.jspecify.annotations.Nullable;

/**
 * Assigns offsets and checks the sequence numbers of idempotent producers, against the committed state and the staged
 * groups. A group that cannot be written is discarded, because the state has not changed.
 */
final class Sequencer {
    private final LogState state;
    private final StagedGroups staged;

    Sequencer(LogState state, StagedGroups staged) {
        this.state = state;
        this.staged = staged;
    }

    /** Whether this may repeat a batch that is staged, whose fate must then be settled first. */
    boolean mayRepeatStaged(Write.Append append) {
        if (!append.sequence.isIdempotent()) {
            return false;
        }
        Long next = stagedNumber(key(append));
        return next != null && append.sequence.number() < next;
    }

    /** Returns true if the batch is to be stored. Otherwise it has been given its receipt or its refusal. */
    boolean admit(Write.Append append, long nowMs) {
        if (append.neededEnd != LogRecord.NO_OFFSET && append.neededEnd != end(append.queue())) {
            append.fail(SendFailure.notStored(
                    ErrorCode.OUT_OF_SEQUENCE,
                    "the queue ends at offset %s, and not at %s. Something else has written to it."
                            .formatted(end(append.queue()), append.neededEnd)));
            return false;
        }
        Sequence sequence = append.sequence;
        if (!sequence.isIdempotent()) {
            return true;
        }
        ProducerTable.Key key = key(append);
        Long next = stagedNumber(key);
        long expected = next != null ? next : state.producers().next(key);
        if (next == null && sequence.resent() && state.producers().mayHaveForgotten(key, nowMs)) {
            append.fail(SendFailure.unknown(
                    ErrorCode.OUT_OF_SEQUENCE,
                    "the broker keeps at most %s sequences of idempotent producers, and may have forgotten this one."
                            .formatted(HeapLimit.SEQUENCES.max())));
        } else if (sequence.number() > expected) {
            append.fail(SendFailure.notStored(
                    ErrorCode.OUT_OF_SEQUENCE,
                    "this is the producer's batch %s in the queue, but batch %s must come first."
                            .formatted(sequence.number(), expected)));
        } else if (sequence.number() < expected) {
            answerDuplicate(append, key);
        } else {
            return true;
        }
        return false;
    }

    /** Returns the first of the queue's next offsets. */
    long takeOffsets(QueueKey queue, int count) {
        long offset = end(queue);
        staged.open().newQueues += offset == 0 ? 1 : 0;
        staged.open().endOffsets.put(queue, offset + count);
        return offset;
    }

    /** Gives an admitted batch its offsets, unless it has to wait. */
    void place(Write.Append append, long position, boolean waits) {
        if (append.skipped > 0) {
            staged.open().endOffsets.put(append.queue(), end(append.queue()) + append.skipped);
        }
        append.place(
                waits
                        ? -append.dueMs
                        : takeOffsets(append.queue(), append.batch().count()),
                position);
        if (append.sequence.isIdempotent()) {
            staged.open().nextNumbers.put(key(append), append.sequence.number() + 1);
        }
    }

    boolean isUsed(QueueKey queue) {
        return end(queue) > 0;
    }

    private long end(QueueKey queue) {
        Long end = staged.newest(group -> group.endOffsets.get(queue));
        return end != null ? end : state.queues().range(queue).max();
    }

    private @Nullable Long stagedNumber(ProducerTable.Key key) {
        return staged.newest(group -> group.nextNumbers.get(key));
    }

    private void answerDuplicate(Write.Append append, ProducerTable.Key key) {
        Long offset = state.producers().findReceipt(key, append.sequence.number());
        if (offset != null) {
            append.place(offset, -1);
        } else {
            append.fail(SendFailure.unknown(
                    ErrorCode.OUT_OF_SEQUENCE,
                    "the producer's batch %s came before, and its receipt is no longer kept."
                            .formatted(append.sequence.number())));
        }
    }

    private static ProducerTable.Key key(Write.Append append) {
        return new ProducerTable.Key(append.sequence.producerId(), append.queue());
    }
}
