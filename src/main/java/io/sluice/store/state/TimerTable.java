package io.sluice.store.state;

import io.netty.buffer.ByteBuf;
import io.sluice.store.format.LogRecord;
import io.sluice.store.format.QueueKey;
import io.sluice.store.format.TimerKey;
import io.sluice.wire.Bytes;
import java.util.Collections;
import java.util.Map;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentNavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;

/**
 * The progress of each segment's timers. They fire in the order of their keys, so one key marks all that have fired,
 * and the segment's index has the rest. Any thread may read it.
 */
public final class TimerTable {
    /**
     * One segment's timers.
     *
     * @param lastPosition of the last that was added
     * @param taken the last that has fired, been skipped or been copied forward
     * @param pending how many are left, and {@code pendingBytes} their size. Damage can leave both a little off.
     */
    public record Run(long lastPosition, TimerKey taken, long pending, long pendingBytes) {
        private static final Run EMPTY = new Run(0, TimerKey.BEFORE_ALL, 0, 0);
    }

    private final ConcurrentNavigableMap<Long, Run> runs = new ConcurrentSkipListMap<>();
    private final Map<Long, Long> pendingByTopic = new ConcurrentHashMap<>();

    private final Map<QueueKey, Long> pendingByRetryQueue = new ConcurrentHashMap<>();

    TimerTable() {}

    /** By the first position of their segment. */
    public NavigableMap<Long, Run> runs() {
        return Collections.unmodifiableNavigableMap(runs);
    }

    public long pending() {
        return runs.values().stream().mapToLong(Run::pending).sum();
    }

    public long pendingBytes() {
        return runs.values().stream().mapToLong(Run::pendingBytes).sum();
    }

    public long pendingIn(long topicId) {
        return pendingByTopic.getOrDefault(topicId, 0L);
    }

    /** For a queue that is numbered above any that a route can show. */
    public long pendingRetries(QueueKey queue) {
        return pendingByRetryQueue.getOrDefault(queue, 0L);
    }

    void add(LogRecord timer) {
        if (!timer.queue().isOrdinary()) {
            pendingByRetryQueue.merge(timer.queue(), 1L, Long::sum);
        }
        Run run = runs.getOrDefault(timer.segmentBase(), Run.EMPTY);
        pendingByTopic.merge(timer.queue().topicId(), 1L, Long::sum);
        runs.put(
                timer.segmentBase(),
                new Run(timer.position(), run.taken, run.pending + 1, run.pendingBytes + timer.length()));
    }

    /** A key that no run covers is that of a timer whose own record was lost. */
    void take(TimerKey key, QueueKey queue, long length) {
        Map.Entry<Long, Run> entry = runs.floorEntry(key.position());
        if (entry == null || entry.getValue().lastPosition < key.position()) {
            return;
        }
        Run run = entry.getValue();
        long left = Math.max(run.pending - 1, 0);
        long bytesLeft = left == 0 ? 0 : Math.max(run.pendingBytes - length, 0);
        runs.put(entry.getKey(), new Run(run.lastPosition, key, left, bytesLeft));
        pendingByTopic.computeIfPresent(queue.topicId(), (id, count) -> count > 1 ? count - 1 : null);
        pendingByRetryQueue.computeIfPresent(queue, (same, count) -> count > 1 ? count - 1 : null);
    }

    void forget(long segmentBase) {
        runs.remove(segmentBase);
        if (pending() == 0) {
            pendingByTopic.clear();
            pendingByRetryQueue.clear();
        }
    }

    void write(ByteBuf out) {
        Tables.write(
                out,
                runs,
                Tables::writeNumber,
                (run, to) -> Tables.writeNumbers(
                        to, run.lastPosition, run.taken.dueMs(), run.taken.position(), run.pending, run.pendingBytes));
        Tables.write(out, pendingByTopic, Tables::writeNumber, Tables::writeNumber);
        Tables.write(out, pendingByRetryQueue, QueueKey::write, Tables::writeNumber);
    }

    void read(ByteBuf in) {
        runs.putAll(Tables.read(
                in,
                Bytes::readVarlong,
                from -> new Run(
                        Bytes.readVarlong(from),
                        new TimerKey(Bytes.readVarlong(from), Bytes.readVarlong(from)),
                        Bytes.readVarlong(from),
                        Bytes.readVarlong(from))));
        pendingByTopic.putAll(Tables.read(in, Bytes::readVarlong, Bytes::readVarlong));
        pendingByRetryQueue.putAll(Tables.read(in, QueueKey::read, Bytes::readVarlong));
    }
}
