package io.sluice.store.log;

import io.sluice.model.SluiceException;
import io.sluice.store.format.LogRecord;
import io.sluice.store.format.QueueKey;
import io.sluice.store.format.RecordType;
import io.sluice.store.format.Scanned;
import io.sluice.store.format.TimerKey;
import io.sluice.store.index.Extent;
import io.sluice.store.index.RecordIndex;
import io.sluice.store.index.Segment;
import io.sluice.store.index.TimerEntry;
import io.sluice.store.state.Mutation;
import io.sluice.store.state.RecallMutation;
import io.sluice.store.state.RecallTable;
import io.sluice.store.state.TimerTable;
import io.sluice.wire.batch.Batch;
import java.io.IOException;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Fires timers, and copies those that are pending out of a segment that is to be deleted. Either is one record, which
 * both has the messages and says that the timer has left its segment, so no crash can lose one or fire it twice.
 *
 * <p>Memory does not grow with their number: each segment's are read in order from its index, and merged. Thread-safe.
 */
public final class Timers {
    private static final int ROUND_TIMERS = 2048;
    private static final int ROUND_BYTES = 2 << 20;
    private static final int READ_AHEAD = 128;

    /** Says where a timer's messages go now: to its own queue, to another of its topic, or with null nowhere. */
    public interface Destinations {
        @Nullable
        QueueKey of(QueueKey queue);
    }

    /** The timers that one segment has left. */
    private final class Cursor {
        final Segment segment;
        final boolean sealed;
        final Deque<TimerEntry> next = new ArrayDeque<>();
        TimerKey readUpTo;

        Cursor(Segment segment, TimerKey taken) {
            this.segment = segment;
            this.sealed = segment.memoryIndex() == null;
            this.readUpTo = taken;
        }

        boolean hasNext() throws IOException {
            if (next.isEmpty()) {
                next.addAll(index.timersAfter(segment, readUpTo, sealed ? READ_AHEAD : 1));
                readUpTo = next.isEmpty() ? readUpTo : next.getLast().key();
            }
            return !next.isEmpty();
        }

        TimerKey key() {
            return next.getFirst().key();
        }
    }

    private final Recovered log;
    private final RecordIndex index;
    private final InstantSource clock;

    /** Fair, so that copying a large segment forward takes turns with firing. */
    private final Lock lock = new ReentrantLock(true);

    /** Of sealed segments only: the others gain timers. */
    private final Map<Long, Cursor> cursors = new HashMap<>();

    Timers(Recovered log, RecordIndex index) {
        this.log = log;
        this.index = index;
        this.clock = log.clock();
    }

    /** Fires some of those that are due, and returns how long it is until the next is. */
    public long fire(Destinations destinations, BlockingWriter writer) throws IOException {
        lock.lock();
        try {
            long nowMs = clock.millis();
            Cursor first = open(Long.MAX_VALUE, writer).peek();
            long waitMs = first == null ? Long.MAX_VALUE : first.key().dueMs() - nowMs;
            forgetRecallsBefore(
                    Math.min(nowMs, first == null ? nowMs : first.key().dueMs()), writer);
            if (waitMs <= 0) {
                Write.Horizon horizon = new Write.Horizon(nowMs);
                writer.write(horizon);
                take(open(horizon.segmentBase, writer), nowMs, nowMs, destinations, writer);
            }
            return Math.max(waitMs, 0);
        } finally {
            lock.unlock();
        }
    }

    /** Returns once a round that had already chosen its destinations is written. */
    @SuppressWarnings("LockNotBeforeTry") // getting it is the point
    public void awaitRound() {
        lock.lock();
        lock.unlock();
    }

    /** Fires nothing while the job runs, so that it has whatever room it frees. */
    void pauseFor(Retention.Job job) throws IOException {
        lock.lock();
        try {
            job.run();
        } finally {
            lock.unlock();
        }
    }

    /** The segment must be the oldest, and sealed. */
    void carryForward(Segment segment, Destinations destinations, BlockingWriter writer) throws IOException {
        for (boolean more = true; more; ) {
            lock.lock();
            try {
                PriorityQueue<Cursor> left = open(segment.base(), writer);
                more = !left.isEmpty();
                long nowMs = clock.millis();
                writer.write(new Write.Barrier()); // for the recalls of those that are due
                take(left, nowMs, Long.MAX_VALUE, destinations, writer);
            } finally {
                lock.unlock();
            }
        }
    }

    private void forgetRecallsBefore(long timeMs, BlockingWriter writer) {
        if (log.state().recalls().hasAnyBefore(timeMs)) {
            // If it fails, they are forgotten in a later round.
            writer.submitAndWait(List.of(new Write.Update(new RecallMutation.Forget(timeMs))));
        }
    }

    /** The segments up to this one that have timers left. A sealed one that has none is forgotten. */
    private PriorityQueue<Cursor> open(long lastBase, BlockingWriter writer) throws IOException {
        PriorityQueue<Cursor> open = new PriorityQueue<>(Comparator.comparing(Cursor::key));
        for (Map.Entry<Long, TimerTable.Run> run :
                log.state().timers().runs().headMap(lastBase, true).entrySet()) {
            Cursor cursor = cursor(run.getKey(), run.getValue());
            if (cursor != null && cursor.hasNext()) {
                open.add(cursor);
            } else if (cursor == null || cursor.sealed) {
                cursors.remove(run.getKey());
                writer.submitAndWait(List.of(new Write.Update(new Mutation.ForgetTimers(run.getKey()))));
            }
        }
        return open;
    }

    private @Nullable Cursor cursor(long base, TimerTable.Run run) {
        Cursor cursor = cursors.get(base);
        Segment segment = log.segments().containing(base);
        if (cursor == null && segment != null) {
            cursor = new Cursor(segment, run.taken());
            if (cursor.sealed) {
                cursors.put(base, cursor);
            }
        }
        return cursor;
    }

    /** Takes one round of those due by {@code untilMs}. Any that is not due yet is copied. */
    private void take(
            PriorityQueue<Cursor> open, long nowMs, long untilMs, Destinations destinations, BlockingWriter writer)
            throws IOException {
        List<Write> round = new ArrayList<>();
        boolean written = false;
        try (RecordFiles files = new RecordFiles(log)) {
            for (long bytes = 0; round.size() < ROUND_TIMERS && bytes < ROUND_BYTES; ) {
                Cursor first = open.poll();
                if (first == null || first.key().dueMs() > untilMs) {
                    break;
                }
                TimerEntry timer = first.next.removeFirst();

                round.add(take(timer, timer.key().dueMs() <= nowMs, destinations.of(timer.queue()), files)
                        .after(round));
                bytes += timer.length();
                if (first.hasNext()) {
                    open.add(first);
                }
            }
            writer.write(round);
            written = true;
        } finally {
            if (!written) {
                cursors.clear(); // they are ahead of the state
            }
        }
    }

    private Write.Take take(TimerEntry timer, boolean due, @Nullable QueueKey destination, RecordFiles files)
            throws IOException {
        LogRecord record = destination == null
                ? null
                : files.read(new Extent(timer.key().position(), timer.length()), Scanned.DELAYED);
        Batch batch = record == null ? null : due ? withoutRecalled(timer, record.batch()) : record.batch();
        Write.Take.Messages messages =
                record == null || batch == null ? null : new Write.Take.Messages(record.sender(), batch);
        RecordType type = messages == null ? RecordType.SKIP_TIMER : due ? RecordType.BATCH : RecordType.TIMER;
        return new Write.Take(timer, type, destination == null || !due ? timer.queue() : destination, messages);
    }

    /** Null if no message is left. A retry is in its topic too, in a queue that routes do not show. */
    private @Nullable Batch withoutRecalled(TimerEntry timer, Batch batch) {
        RecallTable recalls = log.state().recalls();
        long dueMs = timer.key().dueMs();
        long topicId = timer.queue().topicId();
        if (!timer.queue().isOrdinary() || !recalls.hasAny(dueMs, topicId)) {
            return batch;
        }
        try {
            return batch.without(message -> recalls.has(new RecallMutation.Recall(dueMs, topicId, message.id())));
        } catch (SluiceException unreadable) {
            return batch; // no consumer can read any of its bodies either, and each will be told so
        }
    }
}
