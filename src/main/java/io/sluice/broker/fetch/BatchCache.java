package io.sluice.broker.fetch;

import io.netty.buffer.Unpooled;
import io.sluice.model.Compression;
import io.sluice.model.Filter;
import io.sluice.model.SluiceException;
import io.sluice.store.format.LogRecord;
import io.sluice.store.format.QueueKey;
import io.sluice.store.log.Fetched;
import io.sluice.store.log.Read;
import io.sluice.wire.OffsetRange;
import io.sluice.wire.batch.BatchCursor;
import io.vertx.core.Future;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Keeps batches open for a moment, for one event loop. Failures come in runs, and a pull may take 32 messages of
 * thousands. Reading and expanding the whole batch again for each would cost the square of its size.
 */
public final class BatchCache {
    private static final int MAX_BATCHES = 64;
    /** The newest batch is kept whatever its size. */
    private static final long MAX_BYTES = 8 << 20;

    private static final long KEEP_MS = 1000;

    /**
     * A batch on the heap, already expanded, with the place of each of its messages.
     *
     * @param isPlain whether no body needs expanding
     */
    record Opened(LogRecord record, BatchCursor cursor, List<BatchCursor.Mark> marks, long bytes, boolean isPlain) {
        /** It may take too long for an event loop. */
        static Opened of(LogRecord stored) {
            LogRecord record = expand(stored);
            BatchCursor cursor = record.batch().cursor();
            List<BatchCursor.Mark> marks = new ArrayList<>(record.count());
            boolean isPlain = record.batch().compression() == Compression.NONE;
            while (cursor.next()) {
                marks.add(cursor.mark());
                isPlain &= cursor.bodyCompression() == Compression.NONE;
            }
            return new Opened(record, cursor, marks, record.length() + (long) BYTES_PER_MARK * marks.size(), isPlain);
        }

        private static LogRecord expand(LogRecord stored) {
            try {
                return stored.batch().compression() == Compression.NONE
                        ? stored.onHeap()
                        : stored.onHeapWith(stored.batch().expanded());
            } catch (SluiceException unreadable) {
                return stored.onHeap(); // its cursor throws it again for each message
            }
        }

        /** As if it had just been read from that offset. Any thread may use the result. */
        Fetched from(long offset, OffsetRange range) {
            BatchCursor.Mark first = marks.get((int) (offset - record.firstOffset()));
            return new Fetched(List.of(record), offset, record.endOffset(), range, Unpooled.EMPTY_BUFFER, first);
        }

        <T> T read(long index, BiFunction<LogRecord, BatchCursor, T> reader) {
            cursor.returnTo(marks.get((int) index));
            return reader.apply(record, cursor);
        }
    }

    private static final int BYTES_PER_MARK = 32;

    private final Fetcher fetcher;
    /** One at a time, so that requests which wait for the same batch find it open. */
    private final Turns loads = new Turns(() -> 1);
    /** The newest comes first. */
    private final Deque<Opened> open = new ArrayDeque<>();

    private long bytes;
    private boolean isClearDue;

    BatchCache(Fetcher fetcher) {
        this.fetcher = fetcher;
    }

    /** Empty if the message has expired, or is damaged. {@code reader} runs on this loop, and copies what it keeps. */
    public <T> Future<Optional<T>> atOffset(QueueKey queue, long offset, BiFunction<LogRecord, BatchCursor, T> reader) {
        Predicate<LogRecord> hasIt = having(queue, offset);
        return find(
                        hasIt,
                        () -> fetcher.readStored(
                                new Read(queue, offset, 1, 0),
                                Filter.ALL,
                                fetched -> fetched.batches().stream()
                                        .filter(hasIt)
                                        .map(batch -> Opened.of(batch))
                                        .findAny()))
                .map(found -> found.map(batch -> batch.read(offset - batch.record.firstOffset(), reader)));
    }

    /** The same for a position in the log. It fails with {@code NO_SUCH_MESSAGE} if no message is there. */
    public <T> Future<T> atPosition(long position, BiFunction<LogRecord, BatchCursor, T> reader) {
        Predicate<LogRecord> hasIt =
                batch -> batch.position() <= position && position - batch.position() < batch.count();
        return find(hasIt, () -> fetcher.readAt(position, batch -> Optional.of(Opened.of(batch))))
                .map(Optional::orElseThrow)
                .map(batch -> batch.read(position - batch.record.position(), reader));
    }

    /** For a reader that goes through the queue in order. It lets go of the batch that the reader has just finished. */
    Optional<Opened> continuing(QueueKey queue, long offset) {
        if (open.isEmpty()) {
            return Optional.empty();
        }
        cached(batch -> batch.endOffset() == offset && batch.queue().equals(queue))
                .ifPresent(finished -> {
                    open.remove(finished);
                    bytes -= finished.bytes;
                });
        return cached(having(queue, offset));
    }

    /** Readers that took turns at pushing out each other's batches would only add the cost of opening them. */
    boolean hasRoom() {
        return open.size() < MAX_BATCHES && bytes < MAX_BYTES / 4 * 3;
    }

    private static Predicate<LogRecord> having(QueueKey queue, long offset) {
        return batch -> batch.firstOffset() <= offset
                && offset < batch.endOffset()
                && batch.queue().equals(queue);
    }

    private Future<Optional<Opened>> find(Predicate<LogRecord> wanted, Supplier<Future<Optional<Opened>>> load) {
        Optional<Opened> known = cached(wanted);
        if (known.isPresent()) {
            return Future.succeededFuture(known);
        }
        return loads.take(() -> {
            Optional<Opened> loadedMeanwhile = cached(wanted);
            return loadedMeanwhile.isPresent()
                    ? Future.succeededFuture(loadedMeanwhile)
                    : load.get().andThen((loaded, failure) -> {
                        if (failure == null) {
                            loaded.filter(batch -> batch.marks.size() > 1).ifPresent(this::keep);
                        }
                    });
        });
    }

    private Optional<Opened> cached(Predicate<LogRecord> wanted) {
        return open.stream().filter(batch -> wanted.test(batch.record)).findFirst();
    }

    void keep(Opened batch) {
        if (!isClearDue) {
            isClearDue = true;
            fetcher.after(KEEP_MS, () -> {
                isClearDue = false;
                open.clear();
                bytes = 0;
            });
        }
        open.addFirst(batch);
        bytes += batch.bytes;
        while (open.size() > 1 && (open.size() > MAX_BATCHES || bytes > MAX_BYTES)) {
            bytes -= open.removeLast().bytes;
        }
    }
}
