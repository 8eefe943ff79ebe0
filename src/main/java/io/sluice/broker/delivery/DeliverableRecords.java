package io.sluice.broker.delivery;

import io.sluice.broker.api.MessageSink;
import io.sluice.broker.api.QueuedBatch;
import io.sluice.broker.api.StoredMessage;
import io.sluice.broker.fetch.LogBatches;
import io.sluice.broker.retry.Copy;
import io.sluice.broker.retry.Failures;
import io.sluice.model.Filter;
import io.sluice.model.SluiceException;
import io.sluice.store.format.LogRecord;
import io.sluice.store.log.Fetched;
import io.sluice.wire.OffsetRange;
import io.sluice.wire.batch.BatchCursor;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The part of one read that a group may have now: old enough, and accepted by its filter. Take it as whole {@link
 * #batches}, or step through its messages with {@link #next}. It shares the read's memory, and may be on any thread.
 */
public final class DeliverableRecords {
    /** What a sink has taken. */
    public record Written(int messages, int bytes) {}

    private final Fetched fetched;
    private final Filter filter;
    private final FetchLimits limits;
    private final Failures failures;
    private final List<LogRecord> eligible;
    private final long endOffset;
    private final long delayMs;
    private final List<Copy> diverted = new ArrayList<>(0);
    private int batchIndex = -1;
    private @Nullable BatchCursor message;
    private long nextOffset;
    private int count;
    private long bytes;

    /** @param storedByMs later messages are not old enough */
    DeliverableRecords(Fetched fetched, Filter filter, FetchLimits limits, long storedByMs, Failures failures) {
        List<LogRecord> all = fetched.batches();
        int old = 0;
        while (old < all.size() && all.get(old).storeTimeMs() <= storedByMs) {
            old++;
        }
        boolean isAll = old == all.size();
        this.fetched = fetched;
        this.filter = filter;
        this.limits = limits;
        this.failures = failures;
        this.eligible = all.subList(0, old);
        this.endOffset = isAll
                ? fetched.nextOffset()
                : Math.max(fetched.fromOffset(), all.get(old).firstOffset());
        this.delayMs = isAll ? 0 : all.get(old).storeTimeMs() - storedByMs;
        this.nextOffset = fetched.fromOffset();
    }

    /** All the batches that have a message for the group. The first may begin before {@link #fromOffset}. */
    public List<LogRecord> batches() {
        nextOffset = endOffset;
        return filter.acceptsAll()
                ? eligible
                : eligible.stream().filter(this::hasMatch).toList();
    }

    /** Whether these are all the batches that were read, so that keeping its memory wastes nothing. */
    public boolean isWholeRead(List<LogRecord> batches) {
        return batches.size() == fetched.batches().size();
    }

    /** Gives the sink each message within the limits. One that it refuses becomes a dead letter. */
    public Written writeTo(MessageSink sink) {
        long messages = 0;
        long storedBytes = 0;
        for (LogRecord record : eligible) {
            messages += record.count();
            storedBytes += record.length();
        }
        int expected = (int) Math.min(messages, limits.messages());
        sink.expect(expected, messages == 0 ? 0 : (int) (storedBytes / messages * expected));
        int written = 0;
        QueuedBatch current = null;
        while (next()) {
            current = current != null && current.position() == batch().position() ? current : LogBatches.of(batch());
            try {
                int size = sink.add(current.messageAt(message()));
                resize(size);
                written += size;
            } catch (SluiceException notForThisClient) {
                count--;
                divertUnreadable(notForThisClient.getMessage());
            }
        }
        return new Written(count, written);
    }

    /** Moves to the next message within the limits. One that no consumer could read is diverted on the way. */
    public boolean next() {
        while (count < limits.messages() && bytes <= limits.bytes() && step()) {
            if (offset() < fetched.fromOffset()) {
                continue;
            }
            boolean matches = message().matches(filter);
            if (matches && count > 0 && bytes + message().storedBodyLength() > limits.bytes()) {
                nextOffset = offset();
                return false;
            }
            nextOffset = offset() + 1;
            if (matches && isReadable()) {
                count++;
                bytes += message().storedBodyLength();
                return true;
            }
        }
        return false;
    }

    public LogRecord batch() {
        return eligible.get(batchIndex);
    }

    /** Its body is sure to be readable. */
    public BatchCursor message() {
        return Objects.requireNonNull(message);
    }

    public long offset() {
        return batch().firstOffset() + message().index();
    }

    public long fromOffset() {
        return fetched.fromOffset();
    }

    /** Where the next read goes on, after what has been taken so far. */
    public long nextOffset() {
        return nextOffset;
    }

    /** The current message counts towards the limits with the size that it has in its client's form. */
    private void resize(long encodedBytes) {
        bytes += encodedBytes - message().storedBodyLength();
    }

    /** The current message on the heap. What its body expands to counts towards the limits. */
    public StoredMessage copy() {
        StoredMessage copy = StoredMessage.at(message(), batch().firstOffset(), batch().storeTimeMs());
        resize(copy.sizeBytes());
        return copy;
    }

    /** How many {@link #next} has given. */
    int count() {
        return count;
    }

    List<Copy> diverted() {
        return diverted;
    }

    <T> FetchChunk<T> finish(long askedOffset, T content) {
        List<OffsetRange> gaps = new ArrayList<>(0);
        long expected = askedOffset;
        for (LogRecord batch : eligible) {
            addGap(gaps, expected, batch.firstOffset());
            expected = batch.endOffset();
        }
        addGap(gaps, expected, nextOffset);
        return new FetchChunk<>(content, nextOffset, gaps, nextOffset == endOffset ? delayMs : 0);
    }

    private void addGap(List<OffsetRange> gaps, long from, long to) {
        if (from < Math.min(to, nextOffset)) {
            gaps.add(new OffsetRange(from, Math.min(to, nextOffset)));
        }
    }

    private boolean step() {
        while (message == null || !message.next()) {
            if (batchIndex + 1 == eligible.size()) {
                nextOffset = endOffset;
                return false;
            }
            message = eligible.get(++batchIndex).batch().cursor();
            if (batchIndex == 0 && fetched.first() != null) {
                message.returnTo(fetched.first());
                return true;
            }
        }
        return true;
    }

    private boolean isReadable() {
        try {
            message().verifyBody();
            return true;
        } catch (SluiceException damaged) {
            divertUnreadable(damaged.getMessage());
            return false;
        }
    }

    private void divertUnreadable(String error) {
        Copy copy = failures.copy(batch(), message()).unreadable("The body is the stored bytes. " + error);
        diverted.add(copy);
        bytes += copy.body().readableBytes();
    }

    private boolean hasMatch(LogRecord record) {
        for (BatchCursor cursor = record.batch().cursor(); cursor.next(); ) {
            if (cursor.matches(filter)) {
                return true;
            }
        }
        return false;
    }
}
