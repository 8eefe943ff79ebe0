package io.sluice.rocketmq;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.Unpooled;
import io.sluice.broker.group.Terms;
import io.sluice.model.Filter;
import io.sluice.model.SluiceException;
import io.sluice.rocketmq.codec.MessageWriter;
import io.sluice.rocketmq.codec.Responses;
import io.sluice.store.format.LogRecord;
import io.sluice.store.format.QueueKey;
import io.sluice.store.log.Fetched;
import io.sluice.store.log.Read;
import io.sluice.store.state.OffsetRange;
import io.sluice.wire.batch.BatchCursor;
import io.sluice.wire.frame.Fields;
import io.sluice.wire.frame.Frame;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One pull, and how what was read for it becomes its response. The response always has room for one message. */
record Pull(Frame head, QueueKey queue, long offset, int maxMessages, int maxBytes, Filter filter) {
    private static final Logger LOG = LoggerFactory.getLogger(Pull.class);

    /** With a filter, this many messages are looked at for each response, however few are wanted. */
    private static final int MIN_FILTERED_MESSAGES = 1024;

    /** A message grows by about this much in RocketMQ's layout. */
    private static final int GROWTH_BYTES = 128;

    /** As the group's operators want it. Retries are neither filtered nor delayed, having no subscription. */
    Pull under(Terms terms) {
        return new Pull(
                head,
                queue,
                offset,
                Math.min(maxMessages, terms.pullBatch()),
                maxBytes,
                terms.filter(queue.queue(), filter));
    }

    Read read() {
        int messages = filter.acceptsAll() ? maxMessages : Math.max(maxMessages, MIN_FILTERED_MESSAGES);
        return new Read(queue, offset, messages, maxBytes);
    }

    Frame respond(Fetched fetched, MessageWriter writer, ByteBufAllocator allocator) {
        if (fetched.batches().isEmpty()) {
            int result = fetched.nextOffset() == offset ? Responses.NOTHING_NEW : Responses.NOTHING_MATCHED;
            return respond(result, fetched.nextOffset(), fetched.range(), Unpooled.EMPTY_BUFFER);
        }
        ByteBuf out = allocator.ioBuffer(expectedBytes(fetched));
        long next = writeMessages(fetched, writer, out);
        // The response may wait a long time for its client, and is then counted by its size, not its capacity.
        if (out.capacity() > 2 * out.readableBytes()) {
            ByteBuf roomy = out;
            out = allocator.ioBuffer(roomy.readableBytes()).writeBytes(roomy);
            roomy.release();
        }
        return respond(out.isReadable() ? Responses.SUCCESS : Responses.NOTHING_MATCHED, next, fetched.range(), out);
    }

    Frame respond(int result, long nextOffset, OffsetRange range, ByteBuf messages) {
        Fields fields = new Fields()
                .put("nextBeginOffset", nextOffset)
                .put("minOffset", range.min())
                .put("maxOffset", range.max())
                .put("suggestWhichBrokerId", 0);
        return head.response(result, null, fields, messages);
    }

    private int expectedBytes(Fetched fetched) {
        long messages = fetched.batches().stream().mapToLong(LogRecord::count).sum();
        long bytesEach = fetched.memory().readableBytes() / messages + GROWTH_BYTES;
        return (int) (bytesEach * Math.min(messages, maxMessages));
    }

    /** Returns the offset to go on from. */
    private long writeMessages(Fetched fetched, MessageWriter writer, ByteBuf out) {
        int written = 0;
        for (LogRecord record : fetched.batches()) {
            for (BatchCursor message = record.batch().cursor(); message.next(); ) {
                long at = record.firstOffset() + message.index();
                if (at < fetched.fromOffset() || !message.matches(filter)) {
                    continue;
                }
                boolean fits = out.readableBytes() + (long) message.storedBodyLength() <= maxBytes;
                if (written == maxMessages || (written > 0 && !fits)) {
                    return at;
                }
                if (!write(record, message, writer, out)) {
                    break;
                }
                written++;
            }
        }
        return fetched.nextOffset();
    }

    /** The broker never expanded the batch when it was sent, so this is where a producer's bad one shows. */
    private static boolean write(LogRecord record, BatchCursor message, MessageWriter writer, ByteBuf out) {
        try {
            writer.write(record, message, out);
            return true;
        } catch (SluiceException e) {
            LOG.error(
                    "Offsets {} to {} in {} are skipped. {}",
                    record.firstOffset(),
                    record.endOffset() - 1,
                    record.queue(),
                    e.getMessage());
            return false;
        }
    }
}
