package io.sluice.broker.api;

import io.sluice.wire.batch.Batch;
import io.sluice.wire.batch.BatchCursor;
import java.net.InetSocketAddress;

/**
 * A batch and its place. It shares the memory of the read that found it.
 *
 * @param position in the commit log. Each message's is one more than that of the one before it.
 * @param transactionId of the one that it commits, or 0
 */
public record QueuedBatch(
        int queue,
        long firstOffset,
        long position,
        long storeTimeMs,
        InetSocketAddress sender,
        long transactionId,
        Batch batch) {
    /** The message that a cursor over this batch is at. Throws if the batch cannot be expanded. */
    public QueuedMessage messageAt(BatchCursor cursor) {
        return new QueuedMessage(
                queue,
                firstOffset + cursor.index(),
                position + cursor.index(),
                storeTimeMs,
                sender,
                transactionId,
                cursor.attributes(),
                cursor.storedBody(),
                cursor.bodyCompression());
    }
}
