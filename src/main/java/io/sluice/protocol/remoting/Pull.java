package io.sluice.protocol.remoting;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.Unpooled;
import io.sluice.broker.delivery.DeliverableRecords;
import io.sluice.broker.delivery.FetchChunk;
import io.sluice.broker.delivery.FetchLimits;
import io.sluice.broker.group.RetryRouting;
import io.sluice.model.Names;
import io.sluice.model.SluiceException;
import io.sluice.protocol.remoting.codec.Dialect;
import io.sluice.protocol.remoting.codec.Header;
import io.sluice.protocol.remoting.codec.MessageWriter;
import io.sluice.protocol.remoting.codec.Responses;
import io.sluice.store.format.QueueKey;
import io.sluice.store.state.OffsetRange;
import io.sluice.wire.frame.Fields;
import io.sluice.wire.frame.Frame;
import org.jspecify.annotations.Nullable;

/** One pull, and how what was read for it becomes its response. The response always has room for one message. */
record Pull(Frame head, Dialect dialect, String group, QueueKey queue, long offset, FetchLimits limits) {
    private static final int MAX_MESSAGES = 4096;
    private static final int MAX_BYTES = 1 << 20;

    /** The messages of a response. */
    record Encoded(ByteBuf body, int messages) {}

    static Pull read(Frame request, QueueKey queue) {
        Header header = new Header(request.fields());
        return new Pull(
                request.head(),
                Dialect.of(request),
                Names.checkGroup(header.text("consumerGroup")),
                queue,
                header.number("queueOffset"),
                new FetchLimits(
                        within(header.integer("maxMsgNums"), MAX_MESSAGES),
                        within(header.integer("maxMsgBytes", MAX_BYTES), MAX_BYTES)));
    }

    /** It may run on a worker. {@code retries} is null unless the queue has the group's own retries. */
    static Encoded encode(
            DeliverableRecords records,
            MessageWriter writer,
            @Nullable RetryRouting retries,
            ByteBufAllocator allocator) {
        if (!records.next()) {
            return new Encoded(Unpooled.EMPTY_BUFFER, 0);
        }
        ByteBuf out = allocator.ioBuffer(records.expectedBytes(MessageWriter.GROWTH_BYTES));
        do {
            switch (retries == null
                    ? RetryRouting.Route.THIS_MEMBER
                    : retries.of(records.message().attributes())) {
                case THIS_MEMBER -> write(records, writer, out);
                case ANOTHER_MEMBER -> records.passOver();
                case NOBODY -> records.divert();
            }
        } while (records.next());
        // The response may wait a long time for its client, and is then counted by its size, not its capacity.
        if (out.capacity() > 2 * out.readableBytes()) {
            ByteBuf roomy = out;
            out = allocator.ioBuffer(roomy.readableBytes()).writeBytes(roomy);
            roomy.release();
        }
        return new Encoded(out, writer.written());
    }

    Frame respond(FetchChunk<Encoded> chunk, OffsetRange range) {
        int nothing = chunk.nextOffset() == offset ? Responses.NOTHING_NEW : Responses.NOTHING_MATCHED;
        Encoded found = chunk.content();
        return respond(found.messages() > 0 ? Responses.SUCCESS : nothing, chunk.nextOffset(), range, found.body());
    }

    Frame respond(int result, long nextOffset, OffsetRange range, ByteBuf messages) {
        Fields fields = new Fields()
                .put("nextBeginOffset", nextOffset)
                .put("minOffset", range.min())
                .put("maxOffset", range.max())
                .put("suggestWhichBrokerId", 0);
        return head.response(result, null, fields, messages);
    }

    private static void write(DeliverableRecords records, MessageWriter writer, ByteBuf out) {
        try {
            int before = out.writerIndex();
            writer.write(records.batch(), records.message(), out);
            records.resize(out.writerIndex() - before);
        } catch (SluiceException notForThisClient) {
            records.reject(notForThisClient.getMessage());
        }
    }

    private static int within(int value, int max) {
        return Math.max(1, Math.min(value, max));
    }
}
