package io.sluice.store.log;

import io.sluice.model.ErrorCode;
import io.sluice.model.SendFailure;
import io.sluice.model.Text;
import io.sluice.store.format.LogDirectory;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps messages out of the disk's reserve. For the writer only. */
final class FreeSpace {
    private static final Logger LOG = LoggerFactory.getLogger(FreeSpace.class);
    private static final long MEASURE_EVERY_MS = 100;

    private final LogDirectory directory;
    private final long reserveBytes;
    private long freeBytes;
    private long measuredAtMs = Long.MIN_VALUE / 2;
    private boolean full;

    FreeSpace(LogDirectory directory, long reserveBytes) {
        this.directory = directory;
        this.reserveBytes = reserveBytes;
    }

    /** Counts the bytes as used, or returns why they cannot be. */
    @Nullable
    SendFailure take(int bytes, long nowMs) throws IOException {
        if (Math.abs(nowMs - measuredAtMs) >= MEASURE_EVERY_MS) {
            freeBytes = directory.disk().freeBytes(directory.path());
            measuredAtMs = nowMs;
            note(freeBytes - bytes < reserveBytes);
        }
        if (freeBytes - bytes < reserveBytes) {
            return SendFailure.notStored(ErrorCode.DISK_FULL, describe());
        }
        freeBytes -= bytes;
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
        return """
                the disk is full. %s has %s free, and keeps a reserve of %s (diskReserveBytes). \
                Free some space or shorten retention; sends then resume by themselves.\
                """.formatted(directory.path(), Text.bytes(freeBytes), Text.bytes(reserveBytes));
    }
}
