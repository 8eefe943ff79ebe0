package io.sluice.store.log;

import io.sluice.model.ErrorCode;
import io.sluice.model.SendFailure;
import io.sluice.store.disk.Latencies;
import io.sluice.store.format.LogRecord;
import io.sluice.store.format.QueueKey;
import io.sluice.store.format.RecordType;
import io.sluice.store.index.MemoryIndex;
import io.sluice.store.index.Segment;
import io.sluice.store.state.LogState;
import java.io.Closeable;
import java.io.IOException;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Appends to the log by group commit: {@link #add} each queued write, then {@link #commit} them with one write and one
 * sync. The {@link RecordAppender} decides which record each write becomes.
 *
 * <p>One thread calls everything here, except {@link #sync} and the getters beside it. The state, the index and so
 * the readers see a record only after it is committed, and a group that fails leaves no trace in them.
 */
public final class LogWriter implements Closeable {
    private static final Logger LOG = LoggerFactory.getLogger(LogWriter.class);
    private static final int GROUP_BYTES = 2 << 20;

    private final Recovered log;
    private final LogState state;
    private final LogOptions options;
    private final RecentBytes recent;
    private final Consumer<QueueKey> onAdvance;
    private final Replication replication;
    private final int epoch;
    private final Tail tail;
    private final Sequencer sequencer;
    private final RecordAppender appender;
    private final WriteGroup group = new WriteGroup();

    private long snapshotEnd;
    private boolean rollNeeded;
    private boolean failing;

    /** The end of the last record that no header yet shows to be synced, or -1. */
    private long unmarkedEnd = -1;

    LogWriter(Recovered log, LogOptions options, RecentBytes recent, Consumer<QueueKey> onAdvance) throws IOException {
        Segment last = log.segments().last();
        this.log = log;
        this.state = log.state();
        this.options = options;
        this.recent = recent;
        this.onAdvance = onAdvance;
        this.replication = options.replication();
        this.epoch = replication.begin(log.directory(), log.segments(), new LogEnd(log.lastEpoch(), last.end()));
        this.tail = new Tail(log.directory(), last.base(), last.end());
        this.sequencer = new Sequencer(state);
        this.appender = new RecordAppender(this, log, options, group, sequencer);
        this.snapshotEnd = last.base();
        this.rollNeeded = log.needsSnapshot();
    }

    /**
     * A failure is not fatal: a full disk must not keep a node from serving reads, and every header has the epoch. But
     * nobody may read what an earlier master left uncommitted until the other copies have it.
     */
    void start() throws Replication.Deposed {
        long inherited = tail.written();
        try {
            prepare();
            begin(RecordType.EPOCH).seal(log.directory().salt());
            commit();
        } catch (IOException e) {
            noteFailure(e);
        }
        replication.awaitCopies(inherited);
    }

    int epoch() {
        return epoch;
    }

    /** Adds a write to the group. Its outcome is known after the next {@link #commit}, at the latest. */
    public void add(Write write) {
        try {
            appender.add(write);
        } catch (IOException e) {
            write.fail(SendFailure.notStored(noteFailure(e), describe(e)));
        }
    }

    /** Whether adding more would delay the writes in the group for no gain. */
    public boolean isGroupFull() {
        return group.sizeBytes() >= GROUP_BYTES;
    }

    public void commit() {
        if (group.sizeBytes() == 0) {
            return;
        }
        try {
            writeGroup(options.syncBeforeAck());
            unmarkedEnd = tail.written();
            sequencer.stagedQueues().forEach(onAdvance);
            withholdIfShort();
        } catch (IOException e) {
            ErrorCode code = noteFailure(e);
            // Only a write that was cut back is certain not to come back.
            SendFailure failure = code != ErrorCode.WRITE_FAILED
                    ? SendFailure.unknown(code, describe(e))
                    : SendFailure.notStored(code, describe(e));
            group.writes().forEach(write -> write.fail(failure));
        } finally {
            group.clear();
            sequencer.clear();
        }
    }

    /** Whether {@link #mark} has anything to do, now or after a sync. */
    public boolean isUnmarked() {
        return unmarkedEnd >= 0 && tail.stoppedBy() == null;
    }

    /** Records how far the log is synced, so that damage to the last group is not taken for a torn tail. */
    public void mark() {
        if (isUnmarked() && tail.synced() >= unmarkedEnd) {
            unmarkedEnd = -1;
            try {
                prepare();
                begin(RecordType.MARKER).seal(log.directory().salt());
                apply(write()); // it changes nothing, so it need not wait for the other copies
            } catch (IOException e) {
                noteFailure(e);
            } finally {
                group.clear();
            }
        }
    }

    /** Any thread may call this. A failure stops the writer. */
    public void sync() {
        try {
            tail.sync();
        } catch (IOException e) {
            tail.stop(e);
        }
    }

    public Latencies syncTimes() {
        return tail.syncTimes();
    }

    public long unsyncedBytes() {
        return tail.written() - tail.synced();
    }

    /** Why the writer has stopped for good, if it has. */
    public @Nullable Throwable stoppedBy() {
        return tail.stoppedBy();
    }

    /** After an unexpected error the state may no longer be the fold of the log, so nothing more may be written. */
    public void stop(Throwable cause) {
        tail.stop(cause);
        group.clear();
        sequencer.clear();
    }

    @Override
    public void close() throws IOException {
        try (tail;
                group) {
            commit();
            sync();
            mark();
            sync();
        }
    }

    /** A copy that was dropped while the group waited for it may have left too few. */
    private void withholdIfShort() {
        String shortage = replication.shortage();
        if (shortage != null) {
            SendFailure failure = SendFailure.unknown(ErrorCode.UNAVAILABLE, shortage);
            group.writes().stream().filter(Write.Append.class::isInstance).forEach(write -> write.fail(failure));
        }
    }

    /** The next {@link #prepare} opens a new segment. */
    void requestRoll() {
        rollNeeded = true;
    }

    /** Makes the group and the segment ready for one more record. */
    void prepare() throws IOException {
        rollNeeded |= isSegmentFull();
        if (rollNeeded || group.sizeBytes() >= 2 * GROUP_BYTES) {
            commit();
        }
        tail.checkRunning();
        replication.checkIsMaster();
        if (group.sizeBytes() > 0) {
            return;
        }
        if (rollNeeded && log.segments().last().sizeBytes() > 0) {
            tail.roll();
            log.segments().add(Segment.empty(tail.written()));
        }
        rollNeeded = false;
        if (log.segments().last().sizeBytes() == 0) {
            writeSnapshot();
        }
    }

    private boolean isSegmentFull() {
        return tail.written() + group.sizeBytes() - snapshotEnd >= options.segmentBytes()
                || openIndex().heapBytesAfter(group.batches()) >= options.indexBytes();
    }

    /** Always synced, because retention deletes older segments on the strength of it. */
    private void writeSnapshot() throws IOException {
        try {
            begin(RecordType.SNAPSHOT)
                    .content(state::writeSnapshot)
                    .seal(log.directory().salt());
            writeGroup(true);
        } finally {
            group.clear();
        }
        log.segments().last().markSnapshot();
        snapshotEnd = tail.written();
        unmarkedEnd = snapshotEnd;
    }

    LogRecord begin(RecordType type) {
        LogRecord record = group.begin(type, tail.written())
                .stamp(tail.synced(), epoch, log.clock().millis());
        return type.hasRunningTime() ? record.runningTime(log.clock().runningMs()) : record;
    }

    /** The other copies take the group while this one syncs it. */
    private void writeGroup(boolean sync) throws IOException {
        long start = write();
        if (sync) {
            tail.sync();
        }
        replication.awaitCopies(tail.written());
        apply(start);
    }

    /** Returns where the group begins. */
    private long write() throws IOException {
        long start = tail.written();
        tail.append(group.bytes());
        replication.onWritten(tail.written());
        return start;
    }

    private void apply(long start) throws IOException {
        failing = false;
        recent.add(start, group.bytes(), group.batches() > 0);
        log.segments().last().extendTo(tail.written());
        MemoryIndex index = openIndex();
        for (LogRecord record : group.records()) {
            // Readers go by the state, so the index must be ahead of it.
            index.add(record);
            state.apply(record);
        }
    }

    long openBase() {
        return log.segments().last().base();
    }

    private MemoryIndex openIndex() {
        return Objects.requireNonNull(log.segments().last().memoryIndex());
    }

    private ErrorCode noteFailure(IOException cause) {
        if (tail.stoppedBy() != null) {
            return ErrorCode.STORE_FAILED;
        }
        if (cause instanceof Replication.Deposed) {
            return ErrorCode.UNAVAILABLE;
        }
        if (!failing) {
            LOG.error("Writing to {} failed: {}", log.directory().path(), cause.toString());
            failing = true;
        }
        return ErrorCode.WRITE_FAILED;
    }

    private String describe(IOException cause) {
        if (cause instanceof Replication.Deposed) {
            return String.valueOf(cause.getMessage());
        }
        Throwable stoppedBy = tail.stoppedBy();
        return stoppedBy == null
                ? "the broker could not write to its disk (" + cause.getMessage() + "). It tries again with each send."
                : "the broker's log has stopped (" + stoppedBy + "). Check its disk, and restart it.";
    }
}
