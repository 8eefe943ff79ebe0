package io.sluice.store.log;

import io.sluice.heap.HeapLimit;
import io.sluice.model.ErrorCode;
import io.sluice.model.SendFailure;
import io.sluice.store.format.LogRecord;
import io.sluice.store.state.GroupQueue;
import io.sluice.store.state.HalfMessage;
import io.sluice.store.state.LockTable;
import io.sluice.store.state.LogState;
import io.sluice.store.state.Mutation;
import io.sluice.store.state.RecallMutation;
import io.sluice.store.state.Shares;
import io.sluice.thread.BrokerClock;
import java.io.IOException;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Says whether the disk and the heap have room for a write. Near a limit it commits what is staged first, since only
 * then is the count exact. What is refused here never reaches the log, where a replica with more heap would apply it.
 * For the writer only.
 */
final class Capacity {

    private final LogState state;
    private final BrokerClock clock;
    private final FreeSpace freeSpace;
    private final StagedGroups staged;
    private final Sequencer sequencer;
    private final Runnable commit;

    Capacity(Recovered log, LogOptions options, StagedGroups staged, Sequencer sequencer, Runnable commit) {
        this.state = log.state();
        this.clock = log.clock();
        this.freeSpace = new FreeSpace(log, options);
        this.staged = staged;
        this.sequencer = sequencer;
        this.commit = commit;
    }

    /** Call it before each write. Only with nothing staged do the disk and the state show all that has been counted. */
    void refresh() throws IOException {
        if (staged.inFlight() > 0 && freeSpace.isOverdue(clock.runningMs())) {
            commit.run();
        }
        if (staged.isEmpty()) {
            freeSpace.measure(clock.runningMs());
        }
    }

    /** Each {@code take} returns null, or why there is no room. */
    @Nullable
    SendFailure take(Write.Append append, boolean waits) {
        if (append.transactionId() != 0) {
            return null; // its room was set aside when it was prepared
        }
        boolean isDeadLetter = append.heldLabel != null;
        if (state.queues().count() + staged.sum(group -> group.newQueues) >= HeapLimit.QUEUES.max()
                && !sequencer.isUsed(append.queue())
                && append.queue().isOrdinary()
                && !isDeadLetter) {
            return limitReached(HeapLimit.QUEUES.describe() + " Delete topics that are unused.");
        }
        int bytes = LogRecord.HEADER_BYTES + append.batch().sizeBytes();
        return freeSpace.take(
                bytes, waits ? Commitments.ofTimers(1, bytes) : Commitments.ofHeld(isDeadLetter ? bytes : 0));
    }

    @Nullable
    SendFailure take(Write.Prepare write) {
        Shares shares = state.transactions().shares();
        Shares.Claim claim =
                HalfMessage.Subject.of(write.queue, write.prepared, 0).claim();
        if (!fits(shares, claim)) {
            return limitReached(shares.describe(claim) + " Commit or roll back some. See: sluice transaction list");
        }
        int bytes = LogRecord.HEADER_BYTES + write.prepared.batch().sizeBytes();
        return freeSpace.take(bytes, Commitments.ofTransactions(1, bytes));
    }

    @Nullable
    SendFailure take(RecallMutation.Recall recall) {
        Shares shares = state.recalls().shares();
        return fits(shares, recall.claim()) ? null : limitReached(shares.describe(recall.claim()));
    }

    @Nullable
    SendFailure take(Mutation.CommitOffsets offsets) {
        Set<GroupQueue> keys = offsets.offsets().keySet();
        if (!state.offsets().hasRoomFor(keys, staged.sum(WriteGroup::entries))) {
            commit.run();
        }
        return state.offsets().hasRoomFor(keys) ? null : limitReached(HeapLimit.OFFSETS.describe());
    }

    /** Leaves out the locks that there is no room for. */
    Mutation.ChangeLocks fitting(Mutation.ChangeLocks request) {
        LockTable locks = state.locks();
        if (!locks.hasRoomFor(request.queues().size() + staged.sum(WriteGroup::entries), request.clientId())) {
            commit.run();
        }
        return new Mutation.ChangeLocks(
                locks.fitting(request.queues(), request.clientId(), clock.runningMs()), request.clientId(), true);
    }

    private boolean fits(Shares shares, Shares.Claim claim) {
        if (shares.fits(claim, 0)
                && !shares.fits(claim, staged.sum(group -> group.writes().size()))) {
            commit.run();
        }
        return shares.fits(claim, 0);
    }

    private static SendFailure limitReached(String reason) {
        return SendFailure.notStored(ErrorCode.LIMIT_REACHED, reason);
    }
}
