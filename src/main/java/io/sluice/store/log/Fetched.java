package io.sluice.store.log;

import io.netty.buffer.ByteBuf;
import io.sluice.store.format.LogRecord;
import io.sluice.wire.OffsetRange;
import io.sluice.wire.batch.BatchCursor;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The answer to a {@link Read}. Close it to free its memory.
 *
 * @param batches intact and in order. The first may begin before the offset that was asked for, and there are gaps
 *     where batches were damaged.
 * @param fromOffset the offset that was asked for, or the queue's first if that is higher
 * @param nextOffset where to go on reading; beyond {@code fromOffset} unless that is at the end
 * @param range the queue's offsets when the read began
 * @param first the message at {@code fromOffset} in the first batch, if its place there is known
 */
public record Fetched(
        List<LogRecord> batches,
        long fromOffset,
        long nextOffset,
        OffsetRange range,
        ByteBuf memory,
        BatchCursor.@Nullable Mark first)
        implements AutoCloseable {
    public Fetched(List<LogRecord> batches, long fromOffset, long nextOffset, OffsetRange range, ByteBuf memory) {
        this(batches, fromOffset, nextOffset, range, memory, null);
    }

    @Override
    public void close() {
        memory.release();
    }
}
