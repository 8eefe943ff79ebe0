package io.sluice.protocol.remoting.remote;

import io.sluice.model.Compression;
import io.sluice.model.ErrorCode;
import io.sluice.protocol.remoting.codec.MessageReader;
import io.sluice.wire.OffsetRange;
import io.sluice.wire.batch.Batch;
import io.sluice.wire.batch.BatchBuilder;
import io.sluice.wire.call.Call;
import io.sluice.wire.call.CopyIn;
import java.util.function.LongConsumer;

/**
 * Copies a queue of RocketMQ's into one of Sluice's. Messages keep their offsets, so the end of the copy says where to
 * go on, and nothing else needs to outlast an interruption.
 */
public final class QueueCopy {
    /** Consumers read whole batches, so they are kept small. */
    private static final int BATCH_BYTES = 256 << 10;

    private static final int BATCH_MESSAGES = 1024;

    private final RemoteQueue from;
    private final RemoteQueue to;
    private final long topicId;
    private final LongConsumer onCopied;
    private BatchBuilder batch = new BatchBuilder();
    private long batchOffset;
    private long end;
    private boolean isEmpty;
    private long missed;

    /** {@code held} is what {@code to} has now. {@code onCopied} hears of each batch, once it is durable. */
    public QueueCopy(RemoteQueue from, RemoteQueue to, long topicId, OffsetRange held, LongConsumer onCopied) {
        this.from = from;
        this.to = to;
        this.topicId = topicId;
        this.end = held.max();
        this.isEmpty = held.isEmpty();
        this.onCopied = onCopied;
    }

    /** Copies at least that range, less what expires meanwhile, and returns where the copy now ends. */
    public long run(OffsetRange wanted) {
        skipTo(wanted.min());
        for (long next = Math.max(end, wanted.min()); next < wanted.max(); ) {
            RemoteQueue.Pulled pulled = from.pull(next);
            if (pulled.nextOffset() <= next) {
                throw ErrorCode.NO_SUCH_MESSAGE.exception("RocketMQ gives no message at offset " + next + ".");
            }
            pulled.messages().forEach(this::add);
            missed += pulled.nextOffset() - next - pulled.messages().size();
            next = pulled.nextOffset();
        }
        flush();
        return end;
    }

    /** How many offsets of the range RocketMQ gave no message for. */
    public long missed() {
        return missed;
    }

    private void add(MessageReader.Read message) {
        if (message.offset() != batchOffset + batch.count()
                || batch.count() >= BATCH_MESSAGES
                || batch.sizeBytes() + message.body().readableBytes() > BATCH_BYTES) {
            flush();
            batchOffset = message.offset();
        }
        batch.add(message.attributes(), message.body(), message.compression());
    }

    private void flush() {
        if (batch.count() == 0) {
            return;
        }
        skipTo(batchOffset);
        Batch built = batch.buildOnHeap(Compression.NONE);
        to.broker().call(Call.COPY_IN, new CopyIn(topicId, to.queue(), end, batchOffset, built));
        end = batchOffset + built.count();
        isEmpty = false;
        onCopied.accept(built.count());
        batch = new BatchBuilder();
    }

    /** Otherwise the offsets before the first message would count as lag. */
    private void skipTo(long offset) {
        if (isEmpty && offset > end) {
            to.broker().call(Call.COPY_IN, new CopyIn(topicId, to.queue(), end, offset, null));
            end = offset;
        }
    }
}
