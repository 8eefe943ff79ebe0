package io.sluice.store.log;

import io.sluice.model.Text;
import io.sluice.store.format.LogDirectory;
import io.sluice.store.format.QueueKey;
import io.sluice.store.index.BatchRow;
import io.sluice.store.index.IndexFile;
import io.sluice.store.index.MemoryIndex;
import io.sluice.store.index.QueueIndex;
import io.sluice.store.index.QueueRow;
import io.sluice.store.index.Rows;
import io.sluice.store.index.SealedIndexes;
import io.sluice.store.index.Segment;
import io.sluice.store.index.Segments;
import io.sluice.store.state.AgeTable;
import io.sluice.store.state.LogState;
import io.sluice.store.state.Mutation;
import io.sluice.store.state.QueueTable;
import io.sluice.thread.BrokerClock;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Seals closed segments, and removes what is no longer retained, going by the {@link AgeTable}. A segment is deleted
 * only once two later ones have snapshots, so that losing one snapshot loses nothing. Its queues are trimmed first if
 * there is room to say so; if not, readers meanwhile see a gap. For one thread.
 */
final class Retention {
    private static final Logger LOG = LoggerFactory.getLogger(Retention.class);

    /** A quiet log's segment is closed at this fraction of the retention, so that its messages can expire. */
    private static final int SEGMENTS_PER_RETENTION = 4;

    static final int LATER_SNAPSHOTS = 2;

    private static final int TRIMS_PER_RETENTION = 20;
    private static final long MAX_TRIM_INTERVAL_MS = 60_000;

    private static final long HEARTBEAT_EVERY_MS = 60_000;
    private static final long MIN_REPORTED_DOWNTIME_MS = 3_600_000;

    /** Reclaiming reads whole segments, so while it does not help it takes only this fraction of the time. */
    private static final int RECLAIM_DUTY = 20;

    interface Job {
        void run() throws IOException;
    }

    private final Recovered log;
    private final LogState state;
    private final LogDirectory directory;
    private final Segments segments;
    private final QueueTable queues;
    private final SealedIndexes sealed;
    private final QueueIndex index;
    private final BrokerClock clock;
    private final Archiver archiver;
    private final TopicSizes sizes;
    private final Map<Long, Long> trimmedAtMs = new HashMap<>();

    private long reclaimAtMs;
    private long heartbeatAtMs;
    private long uncheckedDowntimeMs;

    Retention(Recovered log, SealedIndexes sealed, Archiver archiver, TopicSizes sizes) {
        this.archiver = archiver;
        this.sizes = sizes;
        this.log = log;
        this.state = log.state();
        this.directory = log.directory();
        this.segments = log.segments();
        this.queues = log.state().queues();
        this.sealed = sealed;
        this.index = new QueueIndex(segments, sealed);
        this.clock = log.clock();
        this.heartbeatAtMs = clock.runningMs();
        this.uncheckedDowntimeMs = log.downtimeMs();
    }

    void apply(RetentionPolicy policy, Rescue rescue, BlockingWriter writer) throws IOException {
        long end = segments.last().end();
        long nowMs = clock.runningMs();
        state.ages().note(end, nowMs);
        checkDowntime(policy.maxAge().toMillis());
        Expiry expiry = new Expiry(log, policy, nowMs);
        try {
            tidy(policy, expiry, nowMs, rescue, writer);
        } catch (IOException e) {
            if (nowMs < reclaimAtMs || !directory.disk().isNearlyFull(directory.path())) {
                throw e;
            }
            rescue.timers().pauseFor(() -> {
                reclaim(expiry, rescue, writer);
                tidy(policy, expiry, nowMs, rescue, writer);
            });
        }
        if (nowMs - heartbeatAtMs >= HEARTBEAT_EVERY_MS && hasAnythingToExpire()) {
            heartbeatAtMs = nowMs;
            writer.submitAndWait(List.of(new Write.Heartbeat()));
        }
        trimTopics(policy.topicMaxAges(), nowMs, writer);
        capTopics(policy.topicMaxBytes(), writer);
    }

    private void tidy(RetentionPolicy policy, Expiry expiry, long nowMs, Rescue rescue, BlockingWriter writer)
            throws IOException {
        // Deleting comes before anything that needs room, so that a disk with none can get some.
        while (removeOldest(policy, expiry, rescue, writer)) {
            sealIfRoom();
        }
        MemoryIndex open = segments.last().memoryIndex();
        long quietBefore = state.ages().positionAt(nowMs - policy.maxAge().toMillis() / SEGMENTS_PER_RETENTION);
        if (open != null && open.firstPosition() < quietBefore) {
            writer.write(new Write.Roll());
        }
        sealed.sealClosedSegments();
    }

    /** Indexes must not pile up in memory while many segments are being deleted. */
    private void sealIfRoom() throws IOException {
        if (!directory.disk().isNearlyFull(directory.path())) {
            sealed.sealClosedSegments();
        }
    }

    private void reclaim(Expiry expiry, Rescue rescue, BlockingWriter writer) throws IOException {
        long startMs = clock.runningMs();
        try {
            new Reclaimer(log).cutExpired(expiry, rescue, writer);
        } finally {
            reclaimAtMs = startMs + RECLAIM_DUTY * (clock.runningMs() - startMs);
        }
    }

    /** A log with anything to expire has heartbeats, so a long silence means downtime or a clock that jumped. */
    private void checkDowntime(long maxAgeMs) {
        if (uncheckedDowntimeMs > Math.max(maxAgeMs, MIN_REPORTED_DOWNTIME_MS) && hasAnythingToExpire()) {
            clock.reportJump(uncheckedDowntimeMs);
        }
        uncheckedDowntimeMs = 0;
    }

    private boolean hasAnythingToExpire() {
        return state.timers().pending() > 0
                || !state.broadcast().all().isEmpty()
                || queues.keys().stream().anyMatch(queue -> !queues.range(queue).isEmpty());
    }

    private boolean removeOldest(RetentionPolicy policy, Expiry expiry, Rescue rescue, BlockingWriter writer)
            throws IOException {
        Segment oldest = segments.all().get(0);
        if (segments.all().size() == 1) {
            return false;
        }
        if (oldest.memoryIndex() != null) {
            sealed.sealClosedSegments();
        }
        long endOfBatches = sealed.query(oldest, Retention::endOfBatches);
        boolean hasHeld = endOfBatches == 0 && rescue.held().hasAnyIn(oldest);
        boolean expired = expiry.hasExpired(oldest, new Expiry.Contents(endOfBatches, hasHeld));
        if (!expired && !expiry.isExcess(oldest)) {
            archiver.cancel();
            return false;
        }
        if (segments.snapshotsAfter(oldest) < LATER_SNAPSHOTS) {
            boolean worthRolling = sealed.query(oldest, IndexFile::newestTimeMs) != Long.MIN_VALUE;
            if (worthRolling) {
                writer.write(new Write.Roll());
            }
            return worthRolling;
        }
        if (!archiver.isDone(oldest, policy, Math.max(expiry.dueBefore(), oldest.end()) - oldest.base())) {
            return false;
        }
        rescue.from(oldest);
        Map<QueueKey, Long> minOffsets = new HashMap<>();
        for (QueueRow row : sealed.query(oldest, IndexFile::rows)) {
            if (!policy.archives(row.queue().topicId())) {
                minOffsets.put(row.queue(), row.endOffset());
            }
        }
        try {
            trim(minOffsets, writer);
        } catch (IOException noRoom) {
            LOG.warn("Deleting a segment before its queues could be trimmed: {}", noRoom.getMessage());
        }
        segments.removeOldest();
        directory.deleteBefore(oldest.end());
        state.ages().forgetBefore(oldest.end());
        trim(minOffsets, writer);
        LOG.info(
                "Deleted the segment at {} ({}), because {}.",
                oldest.base(),
                Text.bytes(oldest.sizeBytes()),
                expired ? "nothing in it is retained in the log" : "the log was over retentionBytes");
        return true;
    }

    private static long endOfBatches(IndexFile file) throws IOException {
        Rows<BatchRow> batches = file.batches();
        return batches.size() == 0 ? 0 : batches.get(batches.size() - 1).end();
    }

    private void trimTopics(Map<Long, Duration> maxAges, long nowMs, BlockingWriter writer) throws IOException {
        trimmedAtMs.keySet().retainAll(maxAges.keySet());
        Set<Long> due = new HashSet<>();
        maxAges.forEach((topicId, maxAge) -> {
            long intervalMs = Math.min(maxAge.toMillis() / TRIMS_PER_RETENTION, MAX_TRIM_INTERVAL_MS);
            if (nowMs - trimmedAtMs.getOrDefault(topicId, 0L) >= intervalMs) {
                due.add(topicId);
                trimmedAtMs.put(topicId, nowMs);
            }
        });
        if (due.isEmpty()) {
            return;
        }
        Map<QueueKey, Long> minOffsets = new HashMap<>();
        for (QueueKey queue : queues.keys()) {
            Duration maxAge = maxAges.get(queue.topicId());
            if (maxAge != null
                    && due.contains(queue.topicId())
                    && !queues.range(queue).isEmpty()) {
                minOffsets.put(queue, index.endOffsetBefore(queue, state.ages().positionAt(nowMs - maxAge.toMillis())));
            }
        }
        trim(minOffsets, writer);
    }

    /** What is over a cap in the archive is dropped by the archiver. */
    private void capTopics(Map<Long, Long> maxBytes, BlockingWriter writer) throws IOException {
        Map<Long, Long> positions = new HashMap<>();
        for (Map.Entry<Long, Long> cap : maxBytes.entrySet()) {
            long position = sizes.positionWithin(cap.getKey(), cap.getValue());
            if (position > 0) {
                positions.put(cap.getKey(), position);
            }
        }
        Map<QueueKey, Long> minOffsets = new HashMap<>();
        for (QueueKey queue : positions.isEmpty() ? Set.<QueueKey>of() : queues.keys()) {
            Long position = positions.get(queue.topicId());
            if (position != null) {
                minOffsets.put(queue, index.endOffsetBefore(queue, position));
            }
        }
        trim(minOffsets, writer);
    }

    private void trim(Map<QueueKey, Long> minOffsets, BlockingWriter writer) throws IOException {
        List<Write> trims = trims(queues, minOffsets);
        if (!trims.isEmpty()) {
            writer.write(trims);
        }
    }

    /** The write that trims the queues to these offsets; none if that would change nothing. */
    static List<Write> trims(QueueTable queues, Map<QueueKey, Long> minOffsets) {
        Map<QueueKey, Long> changes = new HashMap<>(minOffsets);
        changes.entrySet()
                .removeIf(wanted -> queues.range(wanted.getKey()).isEmpty()
                        || queues.range(wanted.getKey()).min() >= wanted.getValue());
        return changes.isEmpty() ? List.of() : List.of(new Write.Update(new Mutation.Trim(changes)));
    }
}
