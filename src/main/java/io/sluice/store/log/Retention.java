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
 * Seals closed segments, and removes what is no longer retained, going by the {@link AgeTable}. A segment is deleted only once two later ones have
 * snapshots, so that losing one snapshot loses nothing. Its queues are trimmed first if there is room to say so; if
 * not, readers meanwhile see a gap. For one thread.
 */
final class Retention {
    private static final Logger LOG = LoggerFactory.getLogger(Retention.class);

    /** A quiet log's segment is closed at this fraction of the retention, so that its messages can expire. */
    private static final int SEGMENTS_PER_RETENTION = 4;

    private static final int TRIMS_PER_RETENTION = 20;
    private static final long MAX_TRIM_INTERVAL_MS = 60_000;

    private static final long HEARTBEAT_EVERY_MS = 60_000;
    private static final long MIN_REPORTED_DOWNTIME_MS = 3_600_000;

    /** Takes what must outlive the segment out of it, durably. */
    interface Rescue {
        void from(Segment segment) throws IOException;
    }

    private final LogState state;
    private final LogDirectory directory;
    private final Segments segments;
    private final QueueTable queues;
    private final SealedIndexes sealed;
    private final QueueIndex index;
    private final BrokerClock clock;
    private final Map<Long, Long> trimmedAtMs = new HashMap<>();

    private long heartbeatAtMs;
    private long uncheckedDowntimeMs;

    Retention(Recovered log, SealedIndexes sealed) {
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
        long maxAgeMs = policy.maxAge().toMillis();
        checkDowntime(maxAgeMs);
        long expiredBefore = state.ages().positionAt(nowMs - maxAgeMs);
        // Deleting comes before anything that needs room, so that a disk with none can get some.
        boolean goOn = true;
        while (goOn) {
            goOn = removeOldest(expiredBefore, policy.maxBytes(), rescue, writer);
        }
        MemoryIndex open = segments.last().memoryIndex();
        if (open != null && open.firstPosition() < state.ages().positionAt(nowMs - maxAgeMs / SEGMENTS_PER_RETENTION)) {
            writer.write(new Write.Roll());
        }
        if (nowMs - heartbeatAtMs >= HEARTBEAT_EVERY_MS && hasAnythingToExpire()) {
            heartbeatAtMs = nowMs;
            writer.submitAndWait(List.of(new Write.Heartbeat()));
        }
        sealed.sealClosedSegments();
        trimTopics(policy.topicMaxAges(), nowMs, writer);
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

    private boolean removeOldest(long expiredBefore, long maxBytes, Rescue rescue, BlockingWriter writer)
            throws IOException {
        Segment oldest = segments.all().get(0);
        if (oldest.memoryIndex() != null) {
            return false;
        }
        boolean hasMessages = sealed.query(oldest, IndexFile::newestTimeMs) != Long.MIN_VALUE;
        boolean expired = !hasMessages || sealed.query(oldest, file -> endOfBatches(file, oldest)) <= expiredBefore;
        // What would only be copied forward does not count, or a log full of it would be rewritten for ever.
        long removableBytes = segments.sizeBytes()
                - state.timers().pendingBytes()
                - state.held().bytes()
                - state.transactions().bytes();
        if (!expired && (maxBytes == 0 || removableBytes <= maxBytes)) {
            return false;
        }
        if (segments.all().stream().skip(1).filter(Segment::hasSnapshot).count() < 2) {
            boolean worthRolling = expired && hasMessages;
            if (worthRolling) {
                writer.write(new Write.Roll());
            }
            return worthRolling;
        }
        rescue.from(oldest);
        Map<QueueKey, Long> minOffsets = new HashMap<>();
        for (QueueRow row : sealed.query(oldest, IndexFile::rows)) {
            minOffsets.put(row.queue(), row.endOffset());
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
                expired ? "nothing in it is retained" : "the log was over retentionBytes");
        return true;
    }

    /** A segment that has only timers and copies goes by its own end. */
    private static long endOfBatches(IndexFile file, Segment segment) throws IOException {
        Rows<BatchRow> batches = file.batches();
        return batches.size() == 0
                ? segment.end()
                : batches.get(batches.size() - 1).end();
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

    private void trim(Map<QueueKey, Long> minOffsets, BlockingWriter writer) throws IOException {
        minOffsets
                .entrySet()
                .removeIf(wanted -> queues.range(wanted.getKey()).isEmpty()
                        || queues.range(wanted.getKey()).min() >= wanted.getValue());
        if (!minOffsets.isEmpty()) {
            writer.write(new Write.Update(new Mutation.Trim(minOffsets)));
        }
    }
}
