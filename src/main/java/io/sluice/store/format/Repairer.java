package io.sluice.store.format;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.sluice.store.disk.DiskFile;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Overwrites a damaged range of a segment with the records that another copy has there.
 *
 * <p>Checksums say that those are whole, but not that they are ours: a deposed master has other records at the same
 * positions. So the copy must first show a <i>witness</i>, a header that this log has too, at the range or right
 * after it. An epoch has one writer, so two logs that share a header are the same up to there.
 */
final class Repairer {
    private static final Logger LOG = LoggerFactory.getLogger(Repairer.class);
    private static final int FETCH_BYTES = 1 << 20;

    private final LogDirectory directory;
    private final Scanned bad;
    private long repairedTo;

    private Repairer(LogDirectory directory, Scanned bad) {
        this.directory = directory;
        this.bad = bad;
        this.repairedTo = bad.position();
    }

    /** Returns whether at least its first record was repaired, which is then synced and reported. */
    static boolean repair(LogDirectory directory, Scanned bad) throws IOException {
        List<OtherCopy> copies = directory.copies().get();
        return !copies.isEmpty() && new Repairer(directory, bad).repairFrom(copies);
    }

    private boolean repairFrom(List<OtherCopy> copies) throws IOException {
        long position = bad.header() != null ? bad.position() : bad.end();
        long base = directory.bases().contains(position) ? position : bad.base();
        byte[] witness = directory.read(base, position, LogRecord.HEADER_BYTES);
        LogRecord header = headerIn(Unpooled.wrappedBuffer(witness), 0, position);
        if (header == null) {
            return false;
        }
        try (DiskFile file = directory.disk().openToRepair(bad.file())) {
            for (OtherCopy copy : copies) {
                try {
                    if (repairedTo < bad.end() && Arrays.equals(witness, copy.read(base, position, witness.length))) {
                        take(copy, header.epoch(), file);
                    }
                } catch (IOException e) {
                    LOG.debug("{} was not repaired from one of its copies", bad.file(), e);
                }
            }
            if (repairedTo == bad.position()) {
                return false;
            }
            file.sync();
        }
        directory
                .damage()
                .accept(new Damage(
                        Damage.Kind.REDUNDANT,
                        bad.file(),
                        bad.position() - bad.base(),
                        repairedTo - bad.position(),
                        "They were repaired from another replica."));
        return true;
    }

    /** Goes as far as that copy is whole. If it was cut back since it showed the witness, its epochs are higher. */
    private void take(OtherCopy copy, int maxEpoch, DiskFile file) throws IOException {
        int wanted = FETCH_BYTES;
        while (repairedTo < bad.end()) {
            int length = (int) Math.min(wanted, bad.end() - repairedTo);
            ByteBuf bytes = Unpooled.wrappedBuffer(copy.read(bad.base(), repairedTo, length));
            int whole = 0;
            LogRecord next = headerIn(bytes, 0, repairedTo);
            while (next != null && next.epoch() <= maxEpoch && isWhole(next, bytes.writerIndex() - whole)) {
                whole += next.length();
                next = headerIn(bytes, whole, repairedTo + whole);
            }
            if (whole > 0) {
                file.write(bytes.nioBuffer(0, whole), repairedTo - bad.base());
                repairedTo += whole;
            } else if (next != null && next.length() > wanted) {
                wanted = next.length();
            } else {
                return;
            }
        }
    }

    private static boolean isWhole(LogRecord record, int bytesAtHand) {
        return record.length() <= bytesAtHand && record.hasValidPayload();
    }

    private @Nullable LogRecord headerIn(ByteBuf bytes, int at, long position) {
        LogRecord header = new LogRecord(bytes, at);
        return bytes.writerIndex() - at >= LogRecord.HEADER_BYTES && header.hasValidHeader(position, directory.salt())
                ? header
                : null;
    }
}
