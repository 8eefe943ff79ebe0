package io.sluice.client.internal.consume;

import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.sluice.client.internal.loop.CompressionPool;
import io.sluice.model.Compression;
import io.sluice.model.ErrorCode;
import io.sluice.model.Filter;
import io.sluice.wire.batch.Batch;
import io.sluice.wire.batch.BatchCursor;
import io.sluice.wire.batch.StoredBatch;
import io.sluice.wire.call.Deliver;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** One push from a broker, decoded a message at a time. The loop makes it, and then only the poller uses it. */
final class ReceivedChunk {
    /** Expanding this much takes about as long as handing it to another thread. */
    private static final int MAX_BYTES_EXPANDED_IN_PLACE = 16 << 10;

    private final SubscriptionSession session;
    private final OwnedQueue queue;
    private final Queue<StoredBatch> items;
    private final Filter filter;
    private final long nextOffset;
    private final int costBytes;

    private @Nullable BatchCursor cursor;
    private volatile boolean expanding;

    /** Throws {@code DAMAGED} if a batch does not match its checksum. */
    ReceivedChunk(SubscriptionSession session, OwnedQueue queue, Deliver push, Filter filter) {
        this.filter = filter;
        this.session = session;
        this.queue = queue;
        this.nextOffset = push.nextOffset();
        this.costBytes = push.costBytes();
        this.items = new ArrayDeque<>(push.items().size());
        for (StoredBatch item : push.items()) {
            items.add(new StoredBatch(item.firstOffset(), item.storeTimeMs(), checkedCopy(item, queue.number)));
        }
    }

    /** On the heap, because the application may keep a delivery for as long as it likes. */
    static Batch checkedCopy(StoredBatch item, int queue) {
        Batch batch = new Batch(
                Unpooled.wrappedBuffer(ByteBufUtil.getBytes(item.batch().bytes())));
        if (!batch.matchesChecksum()) {
            throw ErrorCode.DAMAGED.exception("The batch at offset %s of queue %s does not match its checksum."
                    .formatted(item.firstOffset(), queue));
        }
        return batch;
    }

    boolean cameIn(SubscriptionSession other) {
        return session == other;
    }

    boolean isExhausted() {
        return items.isEmpty();
    }

    /**
     * The next message to emit. At the end it returns null, and the broker gets its credit back. It also returns null
     * while a batch is being expanded, and then wakes the poller.
     */
    @Nullable
    StreamedDelivery next(Inbox inbox) {
        for (StoredBatch item = items.peek(); item != null; item = items.peek()) {
            if (cursor == null) {
                cursor = open(item.batch(), inbox);
            }
            if (expanding) {
                return null;
            }
            StreamedDelivery received = nextIn(item, cursor, inbox);
            if (received != null) {
                return received;
            }
            items.remove();
            cursor = null;
        }
        queue.progress.pass(queue.generation, nextOffset);
        session.returnCredit(costBytes);
        return null;
    }

    private BatchCursor open(Batch batch, Inbox inbox) {
        BatchCursor opened = batch.cursor();
        if (batch.compression() != Compression.NONE && batch.bodiesLength() > MAX_BYTES_EXPANDED_IN_PLACE) {
            expanding = true;
            // The cursor keeps the bodies, or the reason why they cannot be read.
            CompressionPool.run(inbox.loop(), opened::storedBody).onComplete(done -> {
                expanding = false;
                inbox.wake();
            });
        }
        return opened;
    }

    private @Nullable StreamedDelivery nextIn(StoredBatch item, BatchCursor at, Inbox inbox) {
        while (at.next()) {
            QueueProgress.Mark mark = at.matches(filter)
                    ? queue.progress.take(queue.generation, item.firstOffset() + at.index(), item.storeTimeMs())
                    : null;
            if (mark != null) {
                Content content = new Content(at.laterAttributes(), Payload.at(at), item.storeTimeMs());
                return new StreamedDelivery(inbox, queue, mark, content, at.attempts() + 1);
            }
        }
        return null;
    }
}
