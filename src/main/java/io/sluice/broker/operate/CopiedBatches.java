package io.sluice.broker.operate;

import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.sluice.broker.api.StoredMessage;
import io.sluice.model.Filter;
import io.sluice.store.format.LogRecord;
import io.sluice.store.log.Fetched;
import io.sluice.store.state.OffsetRange;
import io.sluice.wire.batch.Batch;
import io.sluice.wire.batch.BatchCursor;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;

/** What a read found, copied to the heap so that it can be opened away from the event loop. */
public record CopiedBatches(List<Copy> batches, long fromOffset, long nextOffset, OffsetRange range) {
    public record Copy(long firstOffset, long storeTimeMs, long position, InetSocketAddress sender, Batch batch) {}

    public static CopiedBatches of(Fetched fetched) {
        List<Copy> copies = fetched.batches().stream().map(CopiedBatches::copy).toList();
        return new CopiedBatches(copies, fetched.fromOffset(), fetched.nextOffset(), fetched.range());
    }

    /** Stops after the message with which the expanded bodies reach {@code maxBytes}. */
    public QueueSlice open(int limit, int maxBytes) {
        return open(Filter.ALL, limit, maxBytes);
    }

    /** The same for the messages that a filter accepts. */
    public QueueSlice open(Filter filter, int limit, int maxBytes) {
        List<StoredMessage> messages = new ArrayList<>();
        long bytes = 0;
        for (Copy copy : batches) {
            for (BatchCursor cursor = copy.batch().cursor(); cursor.next(); ) {
                if (copy.firstOffset() + cursor.index() < fromOffset || !cursor.matches(filter)) {
                    continue;
                }
                StoredMessage message = StoredMessage.at(cursor, copy.firstOffset(), copy.storeTimeMs());
                messages.add(message);
                bytes += message.weight();
                // A body that could not be expanded may have cost as much work as the largest one.
                if (messages.size() == limit || bytes >= maxBytes || message.bodyError() != null) {
                    return new QueueSlice(messages, message.offset() + 1, range);
                }
            }
        }
        return new QueueSlice(messages, nextOffset, range);
    }

    private static Copy copy(LogRecord record) {
        Batch batch = record.batch();
        byte[] bytes = ByteBufUtil.getBytes(batch.bytes(), 0, batch.sizeBytes());
        return new Copy(
                record.firstOffset(),
                record.storeTimeMs(),
                record.position(),
                record.sender(),
                new Batch(Unpooled.wrappedBuffer(bytes)));
    }
}
