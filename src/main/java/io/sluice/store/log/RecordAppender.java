package io.sluice.store.log;

import io.sluice.model.ErrorCode;
import io.sluice.model.SendFailure;
import io.sluice.store.format.Held;
import io.sluice.store.format.LogRecord;
import io.sluice.store.format.RecordType;
import io.sluice.store.state.HalfMessage;
import io.sluice.store.state.LogState;
import io.sluice.store.state.Mutation;
import io.sluice.store.state.RecallMutation;
import io.sluice.thread.BrokerClock;
import io.sluice.wire.batch.Sequence;
import java.io.IOException;
import java.time.Instant;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Turns each kind of {@link Write} into its record in the group, or refuses it. The state shows only what is committed,
 * so a decision that depends on what is staged looks there too, or commits it first. Only the writer thread uses it.
 */
final class RecordAppender {

    private final LogWriter writer;
    private final LogState state;
    private final int salt;
    private final BrokerClock clock;
    private final Replication replication;
    private final StagedGroups staged;
    private final Sequencer sequencer;
    private final Capacity capacity;
    private final TimerFloor floor;

    RecordAppender(LogWriter writer, Recovered log, LogOptions options, StagedGroups staged, Sequencer sequencer) {
        this.writer = writer;
        this.state = log.state();
        this.salt = log.directory().salt();
        this.clock = log.clock();
        this.replication = options.replication();
        this.staged = staged;
        this.sequencer = sequencer;
        this.capacity = new Capacity(log, options, staged, sequencer, writer::commit);
        this.floor = new TimerFloor(state.timers());
    }

    void add(Write write) throws IOException {
        capacity.refresh();
        if (write.transactionId() != 0 && !isInTurn(write)) {
            return;
        }
        if (write instanceof Write.Append append) {
            addAppend(append);
        } else if (write instanceof Write.Update update) {
            addIfAllowed(update);
        } else if (write instanceof Write.Prepare prepare) {
            addPrepare(prepare);
        } else if (write instanceof Write.Take take) {
            addTake(take);
        } else if (write instanceof Write.Keep keep) {
            addKeep(keep);
        } else if (write instanceof Write.Horizon horizon) {
            horizon.segmentBase = writer.openBase();
            floor.raise(horizon.segmentBase, horizon.timeMs);
        } else if (write instanceof Write.Heartbeat) {
            writer.prepare();
            writer.begin(RecordType.MARKER).seal(salt);
        } else if (write instanceof Write.Roll) {
            writer.requestRoll();
            writer.prepare();
        }
    }

    private void addAppend(Write.Append append) throws IOException {
        if (sequencer.mayRepeatStaged(append)) {
            writer.commit();
        }
        long nowMs = clock.millis();
        boolean waits = append.dueMs > nowMs;
        if (waits && floor.isTooHigh(writer.openBase(), append.dueMs, nowMs)) {
            writer.requestRoll();
        }
        writer.prepare();
        // This comes before the sequence, so that a retry gets no receipt for a batch with too few copies.
        String shortage = replication.shortage();
        if (shortage != null) {
            append.fail(SendFailure.notStored(ErrorCode.UNAVAILABLE, shortage));
            return;
        }
        if (!sequencer.admit(append, nowMs)) {
            return;
        }
        SendFailure full = capacity.take(append, waits);
        if (full != null) {
            append.fail(full);
            return;
        }
        LogRecord record = writer.begin(waits ? RecordType.TIMER : RecordType.BATCH);
        sequencer.place(append, record.position(), waits);
        record.queue(append.queue()).firstOffset(append.firstOffset()).sender(append.sender, append.sequence);
        if (waits) {
            record.timer(writer.openBase(), Math.max(append.dueMs, floor.of(writer.openBase())));
        } else if (append.heldLabel != null) {
            record.held(append.heldLabel, 0);
        }
        if (append.transactionId() != 0) {
            record.committing(append.transactionId());
        }
        record.batch(append.batch()).seal(salt);
        staged.open().add(append);
        if (append.companion != null) {
            stage(new Write.Update(append.companion), append.companion);
        }
    }

    /**
     * Whether a write finds its transaction as it needs it: unknown if it begins it, and otherwise pending. This is
     * what makes the first outcome final. One that does not has been given its outcome.
     */
    private boolean isInTurn(Write write) {
        long id = write.transactionId();
        boolean isCopy = write instanceof Write.Prepare prepare && prepare.isCopy;
        if (staged.any(group -> group.transactions().contains(id))
                || (isCopy && staged.any(WriteGroup::hasUpdates))) { // an update may drop its topic
            writer.commit();
        }
        boolean pending = state.transactions().find(id) != null;
        boolean begins = write instanceof Write.Prepare && !isCopy;
        boolean inTurn = begins ? (!pending && state.transactions().outcomeOf(id) == null) : pending;
        if (!inTurn) {
            write.passOver();
        }
        return inTurn;
    }

    private void addPrepare(Write.Prepare write) throws IOException {
        HalfMessage original = state.transactions().find(write.transactionId());
        SendFailure refusal = original == null ? refusalOf(write) : null;
        if (refusal != null) {
            write.fail(refusal);
            return;
        }
        writer.prepare();
        writer.begin(RecordType.PREPARED)
                .queue(write.queue)
                .sender(write.sender, Sequence.NONE)
                .prepared(
                        write.prepared,
                        original == null ? 0 : original.subject().preparedAtMs())
                .seal(salt);
        staged.open().add(write);
    }

    private @Nullable SendFailure refusalOf(Write.Prepare fresh) {
        String shortage = replication.shortage();
        return shortage != null ? SendFailure.notStored(ErrorCode.UNAVAILABLE, shortage) : capacity.take(fresh);
    }

    /** This and {@link #addKeep} use the room that was set aside for them, and if need be the reserve. */
    private void addTake(Write.Take take) throws IOException {
        if (take.type == RecordType.TIMER && take.timer.dueMs() < floor.of(writer.openBase())) {
            writer.requestRoll();
        }
        if (!prepareInOrder(take)) {
            return;
        }
        LogRecord record = writer.begin(take.type).queue(take.queue);
        if (take.messages != null) {
            record.firstOffset(
                    take.type == RecordType.TIMER
                            ? writer.openBase()
                            : sequencer.takeOffsets(
                                    take.queue, take.messages.batch().count()));
            record.sender(take.messages.sender(), Sequence.NONE).batch(take.messages.batch());
        } else {
            record.skipping(take.length);
        }
        record.taking(take.timer).seal(salt);
        staged.open().add(take);
    }

    private void addKeep(Write.Keep keep) throws IOException {
        if (prepareInOrder(keep)) {
            Held.Key key = keep.held.key();
            writer.begin(RecordType.KEPT)
                    .queue(key.queue())
                    .firstOffset(key.offset())
                    .sender(keep.message.sender(), Sequence.NONE)
                    .held(key.label(), keep.held.storedAtMs())
                    .copiedFrom(keep.segmentBase)
                    .batch(keep.message.batch())
                    .seal(salt);
            staged.open().add(keep);
        }
    }

    /** Fails the write, and returns false, if the one that it follows has failed by the time there is room. */
    private boolean prepareInOrder(Write write) throws IOException {
        writer.prepare();
        SendFailure earlier = write.previousFailure();
        if (earlier != null) {
            write.fail(earlier);
        }
        return earlier == null;
    }

    private void addIfAllowed(Write.Update update) throws IOException {
        Predicate<LogState> condition = update.condition;
        if (condition == null) {
            addUpdate(update);
            return;
        }
        writer.commit();
        if (condition.test(state)) {
            addUpdate(update);
            writer.commit();
        } else {
            update.fail(SendFailure.notStored(ErrorCode.OUT_OF_SEQUENCE, "something else has written there first."));
        }
    }

    private void addUpdate(Write.Update update) throws IOException {
        Mutation mutation = update.mutation instanceof Mutation.ChangeLocks locks && locks.acquire()
                ? capacity.fitting(locks)
                : update.mutation;
        SendFailure refusal = null;
        if (mutation instanceof Mutation.CommitOffsets commit) {
            // Idle consumers commit the same offsets again every few seconds.
            if (!staged.any(WriteGroup::hasUpdates) && state.offsets().alreadyHas(commit.offsets())) {
                return;
            }
            refusal = capacity.take(commit);
        } else if (mutation instanceof RecallMutation.Recall recall) {
            refusal = refusalOf(recall);
        }
        if (refusal != null) {
            update.fail(refusal);
            return;
        }
        if (prepareInOrder(update)) {
            stage(update, mutation);
        }
    }

    private void stage(Write.Update update, Mutation mutation) {
        writer.begin(mutation.type()).content(mutation::write).seal(salt);
        staged.open().add(update);
    }

    /** Whoever fires a timer first waits for the writes before that moment, so it sees each recall that gets past. */
    private @Nullable SendFailure refusalOf(RecallMutation.Recall recall) {
        SendFailure full = capacity.take(recall); // first, since it may commit the same recall

        String shortage = replication.shortage();
        if (shortage != null) {
            return SendFailure.notStored(ErrorCode.UNAVAILABLE, shortage);
        }
        if (state.recalls().has(recall)) {
            return null;
        }
        if (recall.dueMs() <= clock.millis() || recall.dueMs() < floor.of(writer.openBase())) {
            return SendFailure.notStored(
                    ErrorCode.TOO_LATE, "the message came due at " + Instant.ofEpochMilli(recall.dueMs()) + ".");
        }
        return full;
    }
}
