package io.sluice.client.internal.produce;

import io.netty.buffer.ByteBufAllocator;
import io.sluice.client.internal.loop.Backoff;
import io.sluice.model.ErrorCode;
import io.sluice.model.Limits;
import io.sluice.model.SendFailure;
import io.sluice.model.SluiceException;
import io.sluice.wire.batch.Sequence;
import io.sluice.wire.call.Produce;
import io.sluice.wire.call.Produced;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Accumulates the sends to one queue into batches, with the sequence numbers that make the producer idempotent.
 *
 * <p>Batches are pipelined until one fails. Then nothing more leaves until all have come back, so that the lowest one's
 * failure is known to be its own. If that is temporary, they are all sent again as they were. Otherwise the sequence is
 * <em>broken</em>: only the batches in doubt go again, still under the old producer id, because only that lets the
 * broker recognise them. When none is left, the rest return to the queue and start from 0 under a new id.
 */
final class QueueAccumulator implements SendHolder {
    private final ProducerServices parts;
    private final BrokerAccumulators broker;
    private final int queue;
    private final SendQueue queued = new SendQueue(this);
    private final Deque<ProducerBatch> window = new ArrayDeque<>();
    private final Backoff backoff = new Backoff();

    private long producerId;
    private long nextNumber;
    private int inFlight;
    private boolean halted;
    private boolean paused;
    private boolean broken;
    private boolean retired;
    private boolean used;
    private @Nullable SendFailure lastFailure;

    QueueAccumulator(ProducerServices parts, BrokerAccumulators broker, int queue) {
        this.parts = parts;
        this.broker = broker;
        this.queue = queue;
        this.producerId = newProducerId();
    }

    void add(PendingSend send) {
        boolean first = queued.isEmpty();
        queued.add(send);
        used = true;
        if (first) {
            offer();
        }
    }

    boolean hasQueued() {
        return !queued.isEmpty();
    }

    /** Tells the pipeline, if there is something to send. */
    void offer() {
        if (isReady()) {
            broker.offer(this);
        }
    }

    boolean isReady() {
        return !halted && !paused && (nextResend() != null || mayStartBatch());
    }

    /** No less than the size of the batch that {@link #nextBatch} would return. */
    long nextBytes() {
        ProducerBatch resend = nextResend();
        return resend != null ? resend.batch.sizeBytes() : parts.batcher().nextBytes(queued);
    }

    /** The next batch of an accumulator that is ready. The caller sends it, and then calls {@link #onResult}. */
    @Nullable
    ProducerBatch nextBatch(ByteBufAllocator allocator) {
        ProducerBatch batch = nextResend();
        if (batch == null) {
            batch = parts.batcher().build(queued, this, nextNumber, allocator);
            if (batch == null) {
                return null;
            }
            nextNumber++;
            window.addLast(batch);
        }
        int repeated = batch.countAttempt();
        if (repeated > 0) {
            parts.onResent().accept(repeated);
        }
        batch.inFlight = true;
        inFlight++;
        return batch;
    }

    Produce.Item itemOf(ProducerBatch batch) {
        int unanswered = (int) (batch.number - window.getFirst().number);
        Sequence sequence = new Sequence(producerId, batch.number, unanswered, batch.inDoubt);
        return new Produce.Item(
                broker.topicId(), queue, sequence, batch.sends.get(0).dueMs(), batch.batch);
    }

    void onResult(ProducerBatch batch, Produced.Result result) {
        batch.inFlight = false;
        inFlight--;
        SendFailure failure = result.failure();
        if (failure == null) {
            lastFailure = null;
            backoff.reset();
            drop(batch);
            parts.backlog().succeed(batch.sends, broker.name(), queue, result.firstOffset());
        } else {
            halted = true;
            batch.failure = failure;
            batch.inDoubt |= failure.outcome() == SendFailure.Outcome.UNKNOWN;
            if (RouteRefusals.include(failure.code()) || failure.code().isTemporary()) {
                broker.onRefused();
            }
        }
        if (halted || broken) {
            handleFailures();
        } else {
            offer();
        }
    }

    @Override
    public @Nullable SluiceException blockedBy() {
        SluiceException unreachable = broker.blockedBy();
        return unreachable != null ? unreachable : lastFailure;
    }

    @Override
    public void onAbandoned(PendingSend send) {
        queued.dropFinished();
        if (send.batch != null) {
            // If the sender was told "not stored", these bytes must never go again.
            broken |= !send.batch.mayBeStored();
            handleFailures();
        }
    }

    /** Starts no more batches, and settles those that have left. */
    void retire() {
        if (!retired) {
            retired = true;
            broken = true;
            handleFailures();
        }
    }

    boolean isSettled() {
        return window.isEmpty();
    }

    boolean hasInFlight() {
        return inFlight > 0;
    }

    /**
     * Gives up the sends that are wanted and certainly not stored. That includes every batch behind one that was
     * refused, answered or not: a broker allows no gap, and the refused number is never sent again.
     */
    List<PendingSend> take(Predicate<PendingSend> wanted) {
        while (inFlight == 0 && !window.stream().allMatch(ProducerBatch::mayBeStored)) {
            broken = true;
            requeueLast();
        }
        if (broken && window.isEmpty()) {
            restartSequence();
        }
        return queued.take(wanted);
    }

    /** Whether it is empty, and has had no send since this was last asked. */
    boolean checkIdle() {
        boolean idle = !used && isSettled() && queued.isEmpty();
        used = false;
        return idle;
    }

    private @Nullable ProducerBatch nextResend() {
        if (inFlight < window.size()) {
            for (ProducerBatch batch : window) {
                if (!batch.inFlight && goesAgain(batch)) {
                    return batch;
                }
            }
        }
        return null;
    }

    private boolean goesAgain(ProducerBatch batch) {
        return !broken || batch.inDoubt;
    }

    private boolean mayStartBatch() {
        boolean windowHasSpace =
                window.isEmpty() || nextNumber - window.getFirst().number < Limits.MAX_UNANSWERED_BATCHES;
        return windowHasSpace && !broken && !retired && !queued.isEmpty();
    }

    /** Acts on failures, from the lowest batch up to the first that is to be sent again as it is. */
    private void handleFailures() {
        if (inFlight > 0) {
            return;
        }
        halted = false;
        for (ProducerBatch batch : List.copyOf(window)) {
            handleFailure(batch);
            if (window.contains(batch) && goesAgain(batch)) {
                break;
            }
        }
        window.forEach(batch -> batch.failure = null);
        if (broken && window.stream().noneMatch(ProducerBatch::mayBeStored)) {
            restartSequence();
        }
        broker.listener().onAccumulatorStopped();
        offer();
    }

    private void handleFailure(ProducerBatch batch) {
        SendFailure failure = batch.failure;
        if (failure != null && failure.code() != ErrorCode.OUT_OF_SEQUENCE) {
            lastFailure = failure;
        }
        if (batch.isAbandoned()) {
            broken = true;
            drop(batch);
        } else if (failure != null && failure.code().isTemporary()) {
            pause();
        } else if (failure != null) {
            broken = true;
            onRefused(batch, failure);
        }
    }

    private void onRefused(ProducerBatch batch, SendFailure failure) {
        if (RouteRefusals.include(failure.code())) {
            retired = true;
            broker.listener().onRouteRefused();
        }
        if (batch.inDoubt) {
            fail(batch, asUnknown(failure));
        } else if (RouteRefusals.include(failure.code())) {
            batch.sends.forEach(send -> send.refusal = failure);
        } else if (mayBeAboutOneMessage(failure.code()) && batch.sends.size() > 1) {
            batch.sends.forEach(send -> send.alone = true);
        } else if (failure.code() != ErrorCode.OUT_OF_SEQUENCE) {
            fail(batch, failure);
        } else if (batch.number == 0) {
            // A new id is the cure for a broker that has forgotten this one, but this was a new id already.
            lastFailure = failure;
            pause();
        }
    }

    private void requeueLast() {
        ProducerBatch batch = window.removeLast();
        batch.release();
        for (int i = batch.sends.size() - 1; i >= 0; i--) {
            PendingSend send = batch.sends.get(i);
            send.batch = null;
            queued.addFirst(send);
        }
    }

    private void restartSequence() {
        while (!window.isEmpty()) {
            requeueLast();
        }
        producerId = newProducerId();
        nextNumber = 0;
        broken = false;
    }

    private void pause() {
        if (!paused) {
            paused = true;
            parts.loop().after(backoff.nextMs(), () -> {
                paused = false;
                offer();
            });
        }
    }

    private void fail(ProducerBatch batch, SendFailure failure) {
        drop(batch);
        batch.sends.forEach(send -> parts.backlog().fail(send, failure));
    }

    private void drop(ProducerBatch batch) {
        window.remove(batch);
        batch.release();
    }

    private long newProducerId() {
        return parts.random().nextLong(1, Long.MAX_VALUE);
    }

    private static SendFailure asUnknown(SendFailure failure) {
        return failure.outcome() == SendFailure.Outcome.UNKNOWN
                ? failure
                : SendFailure.unknown(
                        failure.code(), "An attempt went unanswered, and a later one was refused. " + failure.reason());
    }

    private static boolean mayBeAboutOneMessage(ErrorCode code) {
        return code == ErrorCode.MESSAGE_TOO_LARGE || code == ErrorCode.INVALID_MESSAGE || code == ErrorCode.WRONG_TYPE;
    }
}
