package io.sluice.store.log;

import io.sluice.heap.HeapLimit;
import io.sluice.model.ErrorCode;
import io.sluice.store.format.Held;
import io.sluice.store.format.LogRecord;
import io.sluice.store.format.QueueKey;
import io.sluice.store.index.Extent;
import io.sluice.store.index.RecordIndex;
import io.sluice.store.index.Segment;
import io.sluice.store.state.HeldMutation;
import io.sluice.store.state.HeldMutation.Span;
import io.sluice.store.state.HeldTable;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Reads and releases {@link Held} messages, and copies them out of a segment that is to be deleted. Any thread may use
 * it; it may block.
 */
public final class HeldMessages {
    private static final int ROUND_MESSAGES = 1000;
    private static final int ROUND_BYTES = 2 << 20;

    /**
     * Some of a queue's held messages, from one offset up to another.
     *
     * @param label null is any
     * @param offsets null is all
     */
    public record Selection(
            QueueKey queue,
            @Nullable Long label,
            long fromOffset,
            long endOffset,
            @Nullable NavigableSet<Long> offsets) {
        List<Long> labelsIn(HeldTable table) {
            return table.labels(queue).stream()
                    .filter(each -> label == null || each.equals(label))
                    .toList();
        }

        /** The first selected offset from this one on, or {@link Long#MAX_VALUE}. */
        long firstFrom(long offset) {
            long first = offsets == null ? offset : Objects.requireNonNullElse(offsets.ceiling(offset), endOffset);
            return first < endOffset ? first : Long.MAX_VALUE;
        }

        private Selection upTo(long offset) {
            return new Selection(queue, label, fromOffset, Math.min(endOffset, offset), offsets);
        }
    }

    /** Says where a message goes before it is released. With null it stays held. */
    public interface Forwarder {
        Write.@Nullable Append forward(Held held, LogRecord message);
    }

    /** {@code nextOffset} is where the next round begins, if there is one. */
    public record Round(
            long released, long stranded, @Nullable Long nextOffset) {}

    private final Recovered log;
    private final HeldTable table;
    private final HeldIndex index;

    /**
     * Held for each round of releasing or copying, so that no message is released twice. Fair, so that they take turns.
     */
    private final Lock lock = new ReentrantLock(true);

    HeldMessages(Recovered log, RecordIndex index) {
        this.log = log;
        this.table = log.state().held();
        this.index = new HeldIndex(log, index);
    }

    /** The first that are selected, by offset. */
    public List<Held> find(Selection selection, int limit) throws IOException {
        return index.find(selection, limit);
    }

    /** On the heap. Null if it is damaged, or has been released and has expired since it was found. */
    public @Nullable LogRecord read(Held held) throws IOException {
        try (RecordFiles files = new RecordFiles(log)) {
            return read(files, held);
        } catch (NoSuchFileException e) {
            Held.Key key = held.key();
            List<Held> moved = find(new Selection(key.queue(), key.label(), key.offset(), key.offset() + 1, null), 1);
            if (moved.contains(held)) {
                throw e;
            }
            return moved.isEmpty() ? null : read(moved.get(0));
        }
    }

    /** Releases one round of the selection. With a forwarder, each message is first stored where that says. */
    public Round release(Selection wanted, @Nullable Forwarder forwarder, BlockingWriter writer) throws IOException {
        lock.lock();
        try {
            // A span must not reach past the queue's end, or it would release messages that are yet to come.
            Selection selection =
                    wanted.upTo(log.state().queues().range(wanted.queue()).max());
            List<Held> found = find(selection, ROUND_MESSAGES + 1);
            List<Held> round = firstRound(found, forwarder == null ? Long.MAX_VALUE : ROUND_BYTES);
            Long next =
                    round.size() < found.size() ? found.get(round.size()).key().offset() : null;
            if (selection.offsets() != null) {
                checkRoomForRanges(round.size());
            }
            Set<Held> stranded = forwarder == null ? Set.of() : forward(round, forwarder, writer);
            List<Span> spans = spans(next == null ? selection : selection.upTo(next), round, stranded);
            if (!spans.isEmpty()) {
                writer.write(new Write.Update(new HeldMutation.Release(selection.queue(), spans)));
            }
            return new Round(round.size() - stranded.size(), stranded.size(), next);
        } finally {
            lock.unlock();
        }
    }

    /** Whether a closed segment has any that are not released. */
    boolean hasAnyIn(Segment segment) throws IOException {
        return !nextToCopy(segment, 1).isEmpty();
    }

    /** The segment must be the oldest, and closed. */
    void carryForward(Segment segment, BlockingWriter writer) throws IOException {
        for (boolean more = !table.isEmpty(); more; ) {
            lock.lock();
            try {
                List<Held> round = firstRound(nextToCopy(segment, ROUND_MESSAGES), ROUND_BYTES);
                more = !round.isEmpty();
                if (more) {
                    copy(round, segment, writer);
                } else { // if this fails, the next segment's covers it
                    writer.submitAndWait(List.of(new Write.Update(new HeldMutation.Forget(segment.end()))));
                }
            } finally {
                lock.unlock();
            }
        }
    }

    /** A crash, or a replica that takes over, can bring back a segment that has been dealt with. */
    private List<Held> nextToCopy(Segment segment, int limit) throws IOException {
        return segment.base() < table.firstPosition()
                ? List.of()
                : index.in(segment, table.nextToCopy(segment.base()), limit);
    }

    private void copy(List<Held> round, Segment segment, BlockingWriter writer) throws IOException {
        List<Write> writes = new ArrayList<>();
        try (RecordFiles files = new RecordFiles(log)) {
            for (Held held : round) {
                LogRecord message = read(files, held);
                Write write = message == null
                        ? new Write.Update(new HeldMutation.Release(held.key().queue(), List.of(Span.of(held))))
                        : new Write.Keep(held, message, segment.base());
                writes.add(write.after(writes));
            }
        }
        writer.write(writes);
    }

    /** Returns those that have nowhere to go. */
    private Set<Held> forward(List<Held> round, Forwarder forwarder, BlockingWriter writer) throws IOException {
        List<Write> copies = new ArrayList<>();
        Set<Held> stranded = new HashSet<>();
        for (Held held : round) {
            LogRecord message = read(held);
            Write copy = message == null ? null : forwarder.forward(held, message);
            if (copy == null) {
                stranded.add(held);
            } else {
                copies.add(copy);
            }
        }
        writer.write(copies);
        return stranded;
    }

    /** A selection without offsets is covered by spans that are as long as can be, so that they join up. */
    private List<Span> spans(Selection selection, List<Held> round, Set<Held> stranded) {
        if (selection.offsets() != null) {
            return round.stream()
                    .filter(held -> !stranded.contains(held))
                    .map(Span::of)
                    .toList();
        }
        List<Span> spans = new ArrayList<>();
        for (long label : selection.labelsIn(table)) {
            long from = selection.fromOffset();
            long count = 0;
            long bytes = 0;
            for (Held held :
                    round.stream().filter(each -> each.key().label() == label).toList()) {
                if (stranded.contains(held)) {
                    spans.add(new Span(label, from, held.key().offset(), count, bytes));
                    from = held.key().offset() + 1;
                    count = 0;
                    bytes = 0;
                } else {
                    count++;
                    bytes += held.length();
                }
            }
            spans.add(new Span(label, from, selection.endOffset(), count, bytes));
        }
        spans.removeIf(span -> span.from() >= span.to() || (span.count() == 0 && !stranded.isEmpty()));
        return spans;
    }

    private void checkRoomForRanges(int more) {
        if (table.releasedRanges() + more > HeapLimit.RELEASED_RANGES.max()) {
            throw ErrorCode.LIMIT_REACHED.exception(
                    "Too many dead letters have been resent or discarded by id: " + HeapLimit.RELEASED_RANGES.describe()
                            + " Resend or discard all of a topic's at once, or wait for the retention to pass.");
        }
    }

    private static List<Held> firstRound(List<Held> found, long maxBytes) {
        int count = 0;
        for (long bytes = 0; count < Math.min(found.size(), ROUND_MESSAGES) && bytes < maxBytes; count++) {
            bytes += found.get(count).length();
        }
        return found.subList(0, count);
    }

    private static @Nullable LogRecord read(RecordFiles files, Held held) throws IOException {
        return files.read(
                new Extent(held.position(), held.length()),
                "the dead letter " + held.key().offset() + " in " + held.key().queue());
    }
}
