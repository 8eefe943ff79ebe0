package io.sluice.store.log;

import io.sluice.model.SendFailure;
import io.sluice.store.format.Held;
import io.sluice.store.format.LogRecord;
import io.sluice.store.format.Prepared;
import io.sluice.store.format.QueueKey;
import io.sluice.store.format.RecordType;
import io.sluice.store.format.TimerKey;
import io.sluice.store.index.TimerEntry;
import io.sluice.store.state.LogState;
import io.sluice.store.state.Mutation;
import io.sluice.store.state.TransactionMutation;
import io.sluice.wire.batch.Batch;
import io.sluice.wire.batch.Sequence;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A request to the log writer, and afterwards its result. The submitter must not touch it until it completes. */
public abstract sealed class Write {
    private @Nullable SendFailure failure;

    private boolean passedOver;
    private @Nullable Write previous;

    private Write() {}

    /** Null if the write is committed. */
    public @Nullable SendFailure failure() {
        return failure;
    }

    public void fail(SendFailure reason) {
        failure = reason;
    }

    /** Whether nothing was written, because its transaction had got further already. That is no failure. */
    public boolean isPassedOver() {
        return passedOver;
    }

    /** Makes it fail if the last of those does, for writes that must reach the log in order or not at all. */
    Write after(List<Write> earlier) {
        previous = earlier.isEmpty() ? null : earlier.get(earlier.size() - 1);
        return this;
    }

    @Nullable
    SendFailure previousFailure() {
        return previous == null ? null : previous.failure;
    }

    void passOver() {
        passedOver = true;
    }

    /** The transaction that it begins, moves or ends; or 0. */
    long transactionId() {
        return 0;
    }

    /** Stores a valid batch, whose bytes the submitter keeps alive until the write is done. */
    public static final class Append extends Write {
        private final QueueKey queue;
        final Sequence sequence;
        private final Batch batch;
        final InetSocketAddress sender;
        long dueMs;

        @Nullable
        Long heldLabel;

        @Nullable
        Mutation companion;

        /** {@link LogRecord#NO_OFFSET} if any will do. */
        long neededEnd = LogRecord.NO_OFFSET;

        /** How many offsets are left unused before it. */
        long skipped;

        private long commits;
        private long firstOffset = LogRecord.NO_OFFSET;
        private long position = -1;

        public Append(QueueKey queue, Sequence sequence, Batch batch, InetSocketAddress sender) {
            this.queue = queue;
            this.sequence = sequence;
            this.batch = batch;
            this.sender = sender;
        }

        /** The batch waits until then, and gets its offsets only then. 0, or a time that has come, is at once. */
        public Append dueAt(long timeMs) {
            dueMs = timeMs;
            return this;
        }

        /** The batch, which must be one message with no sequence or due time, is also {@link Held}. */
        public Append heldAs(long label) {
            heldLabel = label;
            return this;
        }

        /** That change is written right after the batch, in the same group commit, and only if the batch is. */
        public Append togetherWith(Mutation change) {
            companion = change;
            return this;
        }

        /** The batch, which has no sequence, is stored only if this transaction is pending, and commits it. */
        public Append committing(long transactionId) {
            commits = transactionId;
            return this;
        }

        @Override
        long transactionId() {
            return commits;
        }

        /** The batch, which has no due time, gets this offset. It is refused unless the queue ends at {@code end}. */
        public Append placedAt(long offset, long end) {
            neededEnd = end;
            skipped = offset - end;
            return this;
        }

        public QueueKey queue() {
            return queue;
        }

        public Batch batch() {
            return batch;
        }

        /** For a duplicate, this is the offset that the original got. */
        public long firstOffset() {
            return Math.max(firstOffset, LogRecord.NO_OFFSET);
        }

        /** What a producer's sequence remembers: the first offset, or the negated due time of a batch that waits. */
        public long receipt() {
            return firstOffset;
        }

        /** Where the batch is in the log; -1 for a duplicate. */
        public long position() {
            return position;
        }

        void place(long offset, long logPosition) {
            firstOffset = offset;
            position = logPosition;
        }
    }

    /** Begins a transaction, unless one with its id is known. The submitter keeps the bytes alive until it is done. */
    public static final class Prepare extends Write {
        final QueueKey queue;
        final Prepared prepared;
        final InetSocketAddress sender;

        /** Whether it only copies the transaction forward, if that is still pending. */
        final boolean isCopy;

        public Prepare(QueueKey queue, Prepared prepared, InetSocketAddress sender) {
            this(queue, prepared, sender, false);
        }

        private Prepare(QueueKey queue, Prepared prepared, InetSocketAddress sender, boolean isCopy) {
            this.queue = queue;
            this.prepared = prepared;
            this.sender = sender;
            this.isCopy = isCopy;
        }

        static Prepare copyOf(LogRecord record) {
            return new Prepare(record.queue(), record.prepared(), record.sender(), true);
        }

        public QueueKey queue() {
            return queue;
        }

        @Override
        long transactionId() {
            return prepared.id();
        }
    }

    /** Changes the state. */
    public static final class Update extends Write {
        final Mutation mutation;

        @Nullable
        Predicate<LogState> condition;

        public Update(Mutation mutation) {
            this.mutation = mutation;
        }

        @Override
        long transactionId() {
            return mutation instanceof TransactionMutation.RollBack rollBack ? rollBack.id() : 0;
        }

        /** It is written in a group of its own, and only if the state is then like this. */
        public Update onlyIf(Predicate<LogState> test) {
            condition = test;
            return this;
        }
    }

    /** Writes nothing. Once it is done, so is every write that was submitted before it. */
    public static final class Barrier extends Write {}

    /** Records the running time in an idle log, so that a restart loses little of it. */
    static final class Heartbeat extends Write {}

    /** Closes the open segment, so that retention can remove it, or a new master need not read it. */
    static final class Roll extends Write {}

    /**
     * Takes a timer from its segment, with a record of that type. They must go in order. */
    static final class Take extends Write {
        record Messages(InetSocketAddress sender, Batch batch) {}

        final TimerKey timer;
        final int length;
        final RecordType type;
        final QueueKey queue;
        final @Nullable Messages messages;

        Take(TimerEntry timer, RecordType type, QueueKey queue, @Nullable Messages messages) {
            this.timer = timer.key();
            this.length = timer.length();
            this.type = type;
            this.queue = queue;
            this.messages = messages;
        }
    }

    /** Copies a held message out of a segment. They must go in order. */
    static final class Keep extends Write {
        final Held held;
        final LogRecord message;
        final long segmentBase;

        Keep(Held held, LogRecord message, long segmentBase) {
            this.held = held;
            this.message = message;
            this.segmentBase = segmentBase;
        }
    }

    /** Writes nothing. Afterwards, no segment up to {@code segmentBase} gains a timer that is due by that time. */
    static final class Horizon extends Write {
        final long timeMs;
        long segmentBase;

        Horizon(long timeMs) {
            this.timeMs = timeMs;
        }
    }
}
