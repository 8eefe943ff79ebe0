package io.sluice.store.log;

import io.sluice.model.ErrorCode;
import io.sluice.model.SendFailure;
import io.sluice.model.Text;
import io.sluice.store.format.LogDirectory;
import io.sluice.store.state.LogState;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps new messages out of the disk's reserve, and out of the room that the log's {@link Commitments} need. For the
 * writer only.
 */
final class FreeSpace {
    private static final Logger LOG = LoggerFactory.getLogger(FreeSpace.class);
    private static final long MEASURE_EVERY_MS = 100;
    private static final long OVERDUE_AFTER_MS = 1000;

    private final LogDirectory directory;
    private final LogState state;
    private final LogOptions options;
    private long freeBytes;
    private long othersBytes;
    private Commitments commitments = Commitments.NONE;
    private long measuredAtMs = Long.MIN_VALUE / 2;
    private boolean isFresh;
    private boolean full;

    FreeSpace(Recovered log, LogOptions options) {
        this.directory = log.directory();
        this.state = log.state();
        this.options = options;
    }

    boolean isOverdue(long runningMs) {
        return runningMs - measuredAtMs >= OVERDUE_AFTER_MS;
    }

    /** Asks the disk and the state again, unless that was done a moment ago. */
    void measure(long runningMs) throws IOException {
        if (runningMs - measuredAtMs >= MEASURE_EVERY_MS) {
            freeBytes = directory.disk().freeBytes(directory.path());
            commitments = Commitments.of(state);
            othersBytes = options.replication().othersCommittedBytes();
            measuredAtMs = runningMs;
            isFresh = true;
        }
    }

    /** Counts a record as written and its commitments as made, or returns why they cannot be. */
    @Nullable
    SendFailure take(int bytes, Commitments more) {
        Commitments after = commitments.plus(more);
        boolean fits = freeBytes - bytes - othersBytes - after.bytes(options.segmentBytes()) >= options.reserveBytes();
        if (isFresh) { // once for each measurement, or small and large messages in turn would flood the log
            note(!fits);
            isFresh = false;
        }
        if (!fits) {
            return SendFailure.notStored(ErrorCode.DISK_FULL, describe());
        }
        freeBytes -= bytes;
        commitments = after;
        return null;
    }

    private void note(boolean nowFull) {
        if (nowFull && !full) {
            LOG.error("Sends are being refused: {}", describe());
        } else if (full && !nowFull) {
            LOG.info("Sends have resumed: {} has {} free.", directory.path(), Text.bytes(freeBytes));
        }
        full = nowFull;
    }

    private String describe() {
        long committedBytes = othersBytes + commitments.bytes(options.segmentBytes());
        String committed = committedBytes == 0
                ? ""
                : " It needs %s more for the delayed messages, transactions and dead letters that it has."
                        .formatted(Text.bytes(committedBytes));
        return """
                the disk is full. %s has %s free, and keeps a reserve of %s (diskReserveBytes).%s \
                Free some space or shorten retention; sends then resume by themselves.\
                """.formatted(directory.path(), Text.bytes(freeBytes), Text.bytes(options.reserveBytes()), committed);
    }
}
