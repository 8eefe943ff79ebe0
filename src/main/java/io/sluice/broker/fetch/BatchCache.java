package io.sluice.broker.fetch;

import io.sluice.model.Filter;
import io.sluice.model.SluiceException;
import io.sluice.store.format.LogRecord;
import io.sluice.store.format.QueueKey;
import io.sluice.store.log.Read;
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
 * Finds single messages for one event loop, and keeps their batches open for a moment. Failures come in runs, and
 * reading and expanding a whole batch again for each would cost the square of its size.
 */
public final class BatchCache {
    private static final int MAX_BATCHES = 64;
    /** The newest batch is kept whatever its size. */
    private static final long MAX_BYTES = 8 << 20;

    private static final long KEEP_MS = 1000;

    /** A batch on the heap, already expanded, with the place of each of its messages. */
    private record Opened(LogRecord record, BatchCursor cursor, List<BatchCursor.Mark> marks, long bytes) {
        /** It may take too long for an event loop. */
        static Opened of(LogRecord onHeap) {
            BatchCursor cursor = onHeap.batch().cursor();
            List<BatchCursor.Mark> marks = new ArrayList<>(onHeap.count());
            long bytes = onHeap.length();
            while (cursor.next()) {
                marks.add(cursor.mark());
                bytes += cursor.storedBodyLength() + BYTES_PER_MARK;
            }
            try {
                cursor.storedBody();
            } catch (SluiceException unreadable) {
                bytes = onHeap.length(); // the cursor throws it again for each message
            }
            return new Opened(onHeap, cursor, marks, bytes);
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

    BatchCache(Fetcher fetcher) {
        this.fetcher = fetcher;
    }

    /** Empty if the message has expired, or is damaged. {@code reader} runs on this loop, and copies what it keeps. */
    public <T> Future<Optional<T>> atOffset(QueueKey queue, long offset, BiFunction<LogRecord, BatchCursor, T> reader) {
        Predicate<LogRecord> hasIt = batch -> batch.firstOffset() <= offset
                && offset < batch.endOffset()
                && batch.queue().equals(queue);
        return find(
                        hasIt,
                        () -> fetcher.readMessages(
                                new Read(queue, offset, 1, 0),
                                Filter.ALL,
                                fetched -> fetched.batches().stream()
                                        .filter(hasIt)
                                        .map(batch -> Opened.of(batch.onHeap()))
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

    private void keep(Opened batch) {
        if (open.isEmpty()) {
            fetcher.after(KEEP_MS, () -> {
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
