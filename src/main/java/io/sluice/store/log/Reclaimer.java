package io.sluice.store.log;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.sluice.model.Text;
import io.sluice.store.disk.DiskFile;
import io.sluice.store.format.LogDirectory;
import io.sluice.store.format.LogRecord;
import io.sluice.store.format.QueueKey;
import io.sluice.store.format.RecordType;
import io.sluice.store.format.Scanned;
import io.sluice.store.format.SegmentScanner;
import io.sluice.store.format.TimerKey;
import io.sluice.store.index.Segment;
import io.sluice.store.index.Segments;
import io.sluice.store.state.HalfMessage;
import io.sluice.store.state.LogState;
import io.sluice.store.state.TimerTable;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Frees space on a full disk. Retention needs space to delete a segment: for the records that it copies, for an index,
 * and for snapshots. This class needs none: it truncates each expired segment after the last record that is still
 * needed. It stops at one that has batches for the archive.
 *
 * <p>It reads the segments themselves, since there may have been no room for their indexes. No timer may fire
 * meanwhile. For one thread.
 */
final class Reclaimer {
    private static final Logger LOG = LoggerFactory.getLogger(Reclaimer.class);

    /** What a scan has found in a segment. */
    private static final class Survey {
        final Map<QueueKey, Long> endOffsets = new HashMap<>();
        long snapshotBytes;
        long wantedUpTo;
        long endOfBatches;
        boolean hasHeld;
        boolean wasCut;
    }

    private final LogDirectory directory;
    private final Segments segments;
    private final LogState state;

    Reclaimer(Recovered log) {
        this.directory = log.directory();
        this.segments = log.segments();
        this.state = log.state();
    }

    /** Each segment's queues are trimmed as soon as there is room to say so. */
    void cutExpired(Expiry expiry, Rescue rescue, BlockingWriter writer) throws IOException {
        Map<QueueKey, Long> endOffsets = new HashMap<>();
        for (Segment segment : segments.all()) {
            Survey survey = surveyIfExpired(segment, expiry);
            if (survey != null && segments.snapshotsAfter(segment) == 0) {
                // Recovery reads it until there is a later snapshot, and it may have grown by then.
                boolean isWorthIt = spareBytes(segment, survey) > 2 * survey.snapshotBytes;
                survey = isWorthIt && roll(segment, writer) ? surveyIfExpired(segment, expiry) : null;
            }
            if (survey == null) {
                break;
            }
            rescue.sync(); // what the survey saw fired, released or decided must stay so through a power cut
            cut(segment, survey);
            endOffsets.putAll(survey.endOffsets);
            writer.submitAndWait(Retention.trims(state.queues(), endOffsets));
        }
    }

    private @Nullable Survey surveyIfExpired(Segment segment, Expiry expiry) throws IOException {
        Survey survey = new Survey();
        survey.wantedUpTo = segment.base();
        try (SegmentScanner scanner = new SegmentScanner(directory, segment.base(), segment.end())) {
            for (Scanned next = scanner.next(); next != null; next = scanner.next()) {
                LogRecord record = next.header();
                if (record == null || note(record, segment, survey)) {
                    survey.wantedUpTo = next.end();
                }
            }
        }
        boolean goes = survey.wasCut
                || expiry.hasExpired(segment, new Expiry.Contents(survey.endOfBatches, survey.hasHeld))
                || expiry.isExcess(segment);
        return goes && survey.endOffsets.keySet().stream().noneMatch(expiry::spares) ? survey : null;
    }

    /** Returns whether the record is wanted even when its segment has expired. */
    private boolean note(LogRecord record, Segment segment, Survey survey) throws IOException {
        survey.wasCut |= record.isCut();
        if (record.type() == RecordType.BATCH) {
            survey.endOffsets.put(record.queue(), record.endOffset());
            survey.endOfBatches = record.position() + record.length();
        }
        if (record.isHeld() && state.held().isHeld(record)) {
            survey.hasHeld = true;
            return true;
        }
        switch (record.type()) {
            case SNAPSHOT -> {
                survey.snapshotBytes = record.length();
                return true;
            }
            case TIMER -> {
                TimerTable.Run run = state.timers().runs().get(segment.base());
                return run != null && new TimerKey(record.dueMs(), record.position()).compareTo(run.taken()) > 0;
            }
            case PREPARED -> {
                HalfMessage transaction = state.transactions().find(record.firstOffset());
                return transaction != null && transaction.position() == record.position();
            }
            default -> {
                return false;
            }
        }
    }

    /** If the snapshot does not fit, it gets the room of the expired segments' indexes, which can be built again. */
    private boolean roll(Segment lastExpired, BlockingWriter writer) throws IOException {
        writer.submitAndWait(List.of(new Write.Roll()));
        List<Segment> all = segments.all();
        for (int i = all.indexOf(lastExpired); i >= 0 && segments.snapshotsAfter(lastExpired) == 0; i--) {
            directory.disk().delete(directory.indexFile(all.get(i).base()));
            writer.submitAndWait(List.of(new Write.Roll()));
        }
        return segments.snapshotsAfter(lastExpired) > 0;
    }

    private long spareBytes(Segment segment, Survey survey) throws IOException {
        try (DiskFile file = directory.disk().openToRead(directory.segmentFile(segment.base()))) {
            return segment.base() + file.size() - survey.wantedUpTo - LogRecord.HEADER_BYTES;
        }
    }

    /** The last header says that the rest is missing on purpose. It overwrites another, and so takes no room. */
    private void cut(Segment segment, Survey survey) throws IOException {
        long spareBytes = spareBytes(segment, survey);
        if (spareBytes <= 0) {
            return;
        }

        ByteBuf header = Unpooled.buffer();
        LogRecord.begin(header, RecordType.CUT, survey.wantedUpTo).seal(directory.salt());
        long fileOffset = survey.wantedUpTo - segment.base();
        try (DiskFile file = directory.disk().openToWrite(directory.segmentFile(segment.base()))) {
            file.truncate(fileOffset + LogRecord.HEADER_BYTES);
            file.write(header.nioBuffer(), fileOffset);
            file.sync();
        }
        LOG.warn(
                "The disk is full. Cut {} that had expired off the segment at {}, to make room for deleting it.",
                Text.bytes(spareBytes),
                segment.base());
    }
}
