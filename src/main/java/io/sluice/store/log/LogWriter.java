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
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Appends to the log by group commit: {@link #add} each queued write, then {@link #commit} them with one write and one
 * sync. The {@link RecordAppender} decides which record each write becomes.
 *
 * <p>A commit has three stages, which can be pipelined: {@link #flush} writes a group, {@link #awaitDurable} moves the
 * high watermark, and {@link #applyDurable} shows what that has passed. The state, the index and so the readers see a
 * record only then, and a group that fails leaves no trace in them.
 *
 * <p>One thread calls everything here, except {@link #awaitDurable}, {@link #sync} and the getters beside it.
 */
public final class LogWriter implements Closeable {
    private static final Logger LOG = LoggerFactory.getLogger(LogWriter.class);
    private static final int GROUP_BYTES = 2 << 20;

    /** A smaller group is written in less time than it takes to hand it to another thread and back. */
    private static final int PIPELINE_FROM_BYTES = 256 << 10;

    private static final int MAX_IN_FLIGHT = 8;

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
    private final StagedGroups staged = new StagedGroups();

    /** Where the last group that was flushed ends. */
    private volatile long flushed;

    private final AtomicLong highWatermark = new AtomicLong();

    /** Why the high watermark will not move again: the log has stopped, or has another master. */
    private volatile @Nullable IOException notDurable;

    private long snapshotEnd;
    private boolean rollNeeded;
    private volatile boolean failing;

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
        this.sequencer = new Sequencer(state, staged);
        this.appender = new RecordAppender(this, log, options, staged, sequencer);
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
        return staged.open().sizeBytes() >= GROUP_BYTES;
    }

    /**
     * Moves the open group on, unless it is small and may as well grow until the group before it is durable.
     *
     * @return whether another thread must now call {@link #awaitDurable}, and then have {@link #applyDurable} called
     */
    public boolean advance() {
        // Behind a slow sync the groups grow, so that a few of them keep the disk busy.
        int largeBytes = Math.min(GROUP_BYTES, PIPELINE_FROM_BYTES << staged.inFlight());
        boolean isLarge = staged.open().sizeBytes() >= largeBytes;
        boolean waits = options.syncBeforeAck() || replication != Replication.NONE;
        if (isLarge && waits && staged.inFlight() < MAX_IN_FLIGHT) {
            flush();
            return true;
        }
        if (isLarge || staged.inFlight() == 0) {
            commit();
        }
        return false;
    }

    /** Gives every write that has been added its outcome. */
    public void commit() {
        flush();
        settleInFlight();
    }

    /** Writes the open group, and lets the replicas fetch it. */
    void flush() {
        if (staged.open().sizeBytes() == 0) {
            return;
        }
        try {
            write();
            flushed = tail.written();
            staged.advance();
        } catch (IOException e) {
            settleInFlight();
            failStaged(e);
        }
    }

    /** Any thread may call this. It returns when all that was flushed is synced and copied, or never will be. */
    public void awaitDurable() {
        long end = flushed;
        try {
            awaitDurable(end, options.syncBeforeAck());
            highWatermark.accumulateAndGet(end, Math::max);
        } catch (IOException e) {
            notDurable = e;
        } catch (RuntimeException e) {
            tail.stop(e);
            notDurable = new IOException(e);
        }
    }

    /** Gives their outcome to the groups that the high watermark has passed, or that it never will. */
    public void applyDurable() {
        IOException failure = notDurable; // first: the high watermark may have moved just before it
        try {
            while (staged.inFlight() > 0 && staged.oldest().end() <= highWatermark.get()) {
                WriteGroup group = staged.oldest();
                apply(group);
                unmarkedEnd = group.end();
                group.endOffsets.keySet().forEach(onAdvance);
                withholdIfShort(group);
                staged.settleOldest();
            }
        } catch (IOException e) {
            tail.stop(e); // the state lacks part of what the log has
            failure = e;
        }
        if (failure != null) {
            failStaged(failure);
        }
    }

    /** Every write that has been added so far has its outcome once {@link #settledGroups} has reached this. */
    public long begunGroups() {
        return staged.begun();
    }

    public long settledGroups() {
        return staged.settled();
    }

    /** Whether {@link #mark} has anything to do, now or after a sync. */
    public boolean isUnmarked() {
        return unmarkedEnd >= 0 && staged.isEmpty() && tail.stoppedBy() == null;
    }

    /** Records how far the log is synced, so that damage to the last group is not taken for a torn tail. */
    public void mark() {
        if (isUnmarked() && tail.synced() >= unmarkedEnd) {
            unmarkedEnd = -1;
            try {
                prepare();
                begin(RecordType.MARKER).seal(log.directory().salt());
                write();
                apply(staged.open()); // it changes nothing, so it need not wait for the other copies
            } catch (IOException e) {
                noteFailure(e);
            } finally {
                staged.open().clear();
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
        failStaged(new IOException(cause));
    }

    @Override
    public void close() throws IOException {
        try (tail;
                staged) {
            commit();
            sync();
            mark();
            sync();
        }
    }

    /** A copy that was dropped while the group waited for it may have left too few. */
    private void withholdIfShort(WriteGroup group) {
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
        if (rollNeeded || staged.open().sizeBytes() >= 2 * GROUP_BYTES) {
            commit();
        }
        tail.checkRunning();
        replication.checkIsMaster();
        if (!staged.isEmpty()) {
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
        return tail.written() + staged.open().sizeBytes() - snapshotEnd >= options.segmentBytes()
                || openIndex().heapBytesAfter(staged.sum(WriteGroup::batches)) >= options.indexBytes();
    }

    /** Always synced, because retention deletes older segments on the strength of it. */
    private void writeSnapshot() throws IOException {
        try {
            begin(RecordType.SNAPSHOT)
                    .content(state::writeSnapshot)
                    .seal(log.directory().salt());
            write();
            awaitDurable(tail.written(), true);
            apply(staged.open());
        } finally {
            staged.open().clear();
        }
        log.segments().last().markSnapshot();
        snapshotEnd = tail.written();
        unmarkedEnd = snapshotEnd;
    }

    LogRecord begin(RecordType type) {
        LogRecord record = staged.open()
                .begin(type, tail.written())
                .stamp(tail.synced(), epoch, log.clock().millis());
        return type.hasRunningTime() ? record.runningTime(log.clock().runningMs()) : record;
    }

    private void settleInFlight() {
        if (staged.inFlight() > 0) {
            awaitDurable();
            applyDurable();
        }
    }

    /** The later groups fail too, since their offsets follow from the earlier ones'. */
    private void failStaged(IOException cause) {
        while (!staged.isEmpty()) {
            ErrorCode code = noteFailure(cause);
            // Only a write that was cut back is certain not to come back.
            SendFailure failure = code != ErrorCode.WRITE_FAILED
                    ? SendFailure.unknown(code, describe(cause))
                    : SendFailure.notStored(code, describe(cause));
            staged.oldest().writes().forEach(write -> write.fail(failure));
            staged.settleOldest();
        }
    }

    /** The replicas copy the log while this node syncs it. */
    private void awaitDurable(long end, boolean sync) throws IOException {
        if (sync) {
            tail.sync();
        }
        replication.awaitCopies(end);
    }

    private void write() throws IOException {
        tail.append(staged.open().bytes());
        replication.onWritten(tail.written());
    }

    /** Whether the last write failed. Any thread may ask. */
    public boolean isFailing() {
        return failing;
    }

    private void apply(WriteGroup group) throws IOException {
        failing = false;
        recent.add(group.start(), group.bytes());
        log.segments().last().extendTo(group.end());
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
