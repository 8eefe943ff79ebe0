package io.sluice.store.log;

import io.sluice.store.archive.Archive;
import io.sluice.store.format.LogRecord;
import io.sluice.store.format.Scanned;
import io.sluice.store.format.TimerKey;
import io.sluice.store.index.Extent;
import io.sluice.store.index.RecordIndex;
import io.sluice.store.index.Segment;
import io.sluice.store.index.TimerEntry;
import io.sluice.store.state.HalfMessage;
import io.sluice.store.state.TimerTable;
import io.sluice.wire.OffsetRange;
import io.sluice.wire.batch.Batch;
import io.sluice.wire.batch.BatchCursor;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads messages that are named by something other than a queue's offset. Any thread may use it; it may block. */
public final class RecordReader {
    private final Recovered log;
    private final RecordIndex index;
    private final Archive archive;

    RecordReader(Recovered log, RecordIndex index, Archive archive) {
        this.archive = archive;
        this.log = log;
        this.index = index;
    }

    /**
     * The batch that has the message with this position, on the heap. Null if there is none, or it is damaged or no
     * longer retained. A client may name any number, so only the index is believed.
     */
    public @Nullable LogRecord batchWith(long position) throws IOException {
        return batchWith(0, position);
    }

    /** The same. Knowing the topic spares a search of the others' archives. */
    public @Nullable LogRecord batchWith(long topicId, long position) throws IOException {
        LogRecord batch = log.segments()
                .despiteRetention(() -> Optional.ofNullable(batchAround(topicId, position)))
                .orElse(null);
        if (batch == null || position - batch.position() >= batch.count()) {
            return null;
        }
        long offset = batch.firstOffset() + position - batch.position();
        OffsetRange range = log.state().queues().range(batch.queue());
        return offset >= range.min() && offset < range.max() ? batch : null;
    }

    private @Nullable LogRecord batchAround(long topicId, long position) throws IOException {
        Segment segment = log.segments().containing(position);
        if (segment == null) {
            return archive.batchAround(topicId, position);
        }
        try (RecordFiles files = new RecordFiles(log)) {
            Extent extent = index.batchAround(segment, position);
            return extent == null ? null : files.read(extent, "a batch of messages");
        }
    }

    /** Whether a delayed message with this id is waiting for just that time. */
    public boolean hasDelayed(long topicId, long dueMs, String messageId) throws IOException {
        NavigableMap<Long, TimerTable.Run> runs = log.state().timers().runs();
        TimerKey start = new TimerKey(dueMs, -1);
        // Oldest first, and looking again at each step, so that a timer which is copied forward meanwhile is met later.
        for (Map.Entry<Long, TimerTable.Run> run = runs.firstEntry();
                run != null;
                run = runs.higherEntry(run.getKey())) {
            Segment segment = log.segments().containing(run.getKey());
            TimerKey after = Collections.max(List.of(start, run.getValue().taken()));
            try {
                if (segment != null && after.dueMs() == dueMs && hasDelayed(segment, after, topicId, messageId)) {
                    return true;
                }
            } catch (NoSuchFileException e) {
                if (segment != null && !log.segments().isRemoved(segment)) {
                    throw e;
                }
            }
        }
        return false;
    }

    private boolean hasDelayed(Segment segment, TimerKey after, long topicId, String messageId) throws IOException {
        TimerEntry timer = nextDueAt(segment, after);
        Boolean indexed = timer == null ? Boolean.FALSE : index.hasTimer(segment, topicId, after.dueMs(), messageId);
        if (indexed != null) {
            return indexed;
        }
        try (RecordFiles files = new RecordFiles(log)) {
            for (; timer != null; timer = nextDueAt(segment, timer.key())) {
                LogRecord record =
                        timer.queue().topicId() == topicId && timer.queue().isOrdinary()
                                ? files.read(new Extent(timer.key().position(), timer.length()), Scanned.DELAYED)
                                : null;
                if (record != null && hasId(record.batch(), messageId)) {
                    return true;
                }
            }
        }
        return false;
    }

    /** The timer after this key, if it is due at the same time. */
    private @Nullable TimerEntry nextDueAt(Segment segment, TimerKey key) throws IOException {
        List<TimerEntry> next = index.timersAfter(segment, key, 1);
        return next.isEmpty() || next.get(0).key().dueMs() != key.dueMs() ? null : next.get(0);
    }

    private static boolean hasId(Batch batch, String messageId) {
        for (BatchCursor cursor = batch.cursor(); cursor.next(); ) {
            if (cursor.attributes().id().equals(messageId)) {
                return true;
            }
        }
        return false;
    }

    /** The record of a pending transaction, on the heap. Null if it has been decided, or is damaged. */
    public @Nullable LogRecord prepared(long id) throws IOException {
        while (true) {
            HalfMessage transaction = log.state().transactions().find(id);
            try (RecordFiles files = new RecordFiles(log)) {
                return transaction == null
                        ? null
                        : files.read(new Extent(transaction.position(), transaction.length()), Scanned.HALF_MESSAGE);
            } catch (NoSuchFileException e) {
                if (Objects.equals(transaction, log.state().transactions().find(id))) {
                    throw e;
                }
            }
        }
    }
}
