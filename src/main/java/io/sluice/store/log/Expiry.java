package io.sluice.store.log;

import io.sluice.store.format.LogRecord;
import io.sluice.store.format.QueueKey;
import io.sluice.store.index.Segment;
import io.sluice.store.state.HalfMessage;
import io.sluice.store.state.TimerTable;
import java.io.IOException;

/** Decides which segments are past their retention at one moment. */
final class Expiry {
    /**
     * What a segment has, as its index or a scan shows it.
     *
     * @param endOfBatches the position after its last batch; 0 if it has none
     * @param hasHeld whether it has a held message that is not released
     */
    record Contents(long endOfBatches, boolean hasHeld) {}

    private final Recovered log;
    private final RetentionPolicy policy;
    private final long maxBytes;
    private final long expiredBefore;

    Expiry(Recovered log, RetentionPolicy policy, long nowMs) {
        this.log = log;
        this.policy = policy;
        this.maxBytes = policy.maxBytes();
        this.expiredBefore =
                log.state().ages().positionAt(nowMs - policy.maxAge().toMillis());
    }

    /**
     * A segment without batches has nothing that consumers read. It need not wait for the retention if at most half of
     * it has to be copied, as when its timers have fired.
     */
    boolean hasExpired(Segment segment, Contents contents) throws IOException {
        if (contents.endOfBatches > 0) {
            return contents.endOfBatches <= expiredBefore;
        }
        return segment.end() <= expiredBefore
                || (!contents.hasHeld && 2 * pendingBytes(segment) <= segment.sizeBytes() - snapshotBytes(segment));
    }

    /** Whether the log is too large, even without the segments before this one. */
    boolean isExcess(Segment segment) {
        // What would only be copied forward does not count, or a log full of it would be rewritten for ever.
        return maxBytes > 0
                && log.segments().last().end()
                                - segment.base()
                                - Commitments.of(log.state()).toKeepBytes()
                        > maxBytes
                && log.segments().snapshotsAfter(segment) >= Retention.LATER_SNAPSHOTS;
    }

    /** About where the log would begin if nothing held retention up. */
    long dueBefore() {
        return maxBytes == 0
                ? expiredBefore
                : Math.max(expiredBefore, log.segments().last().end() - maxBytes);
    }

    /** Whether the queue's batches go to the archive, and so do not expire with their segment. */
    boolean spares(QueueKey queue) {
        return policy.archives(queue.topicId());
    }

    private long pendingBytes(Segment segment) {
        TimerTable.Run run = log.state().timers().runs().get(segment.base());
        return (run == null ? 0 : run.pendingBytes())
                + log.state()
                        .transactions()
                        .all()
                        .filter(each -> each.position() >= segment.base() && each.position() < segment.end())
                        .mapToLong(HalfMessage::length)
                        .sum();
    }

    private long snapshotBytes(Segment segment) throws IOException {
        LogRecord first = log.directory().firstHeader(segment.base());
        return first == null ? 0 : Math.min(first.length(), segment.sizeBytes());
    }
}
