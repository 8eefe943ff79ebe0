package io.sluice.wire.call;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.sluice.model.Limits;
import io.sluice.model.Message;
import io.sluice.wire.Body;
import io.sluice.wire.Bytes;
import io.sluice.wire.batch.Batch;
import io.sluice.wire.batch.Sequence;
import java.util.List;
import java.util.function.BiConsumer;

/** Batches to store, for any of a broker's queues. Each succeeds or fails by itself. */
public record Produce(List<Item> items) implements Body {
    public static final int MAX_ITEMS = 4096;

    /** The most that an item adds to a request, besides its batch. */
    public static final int ITEM_OVERHEAD_BYTES = 48;

    /**
     * The topic goes by its id, so that a retry cannot land in a new topic of the same name.
     *
     * @param dueMs before which the batch is not delivered, or 0. A negative one is a delay, by the broker's clock. If
     *     the batch has to wait its receipt has the offset -1, or after a delay the negated due time.
     */
    public record Item(long topicId, int queue, Sequence sequence, long dueMs, Batch batch) {
        public static long dueMsOf(Message message) {
            return message.delayMs() > 0 ? -message.delayMs() : message.dueMs(0);
        }

        /** The time that a due time on the wire means. */
        public static long resolve(long dueMs, long nowMs) {
            return dueMs < 0 ? nowMs - Math.max(dueMs, -2 * Limits.MAX_DELAY_MS) : dueMs;
        }

        public Item(long topicId, int queue, Sequence sequence, Batch batch) {
            this(topicId, queue, sequence, 0, batch);
        }

        private static Item read(ByteBuf in) {
            long topicId = in.readLong();
            int queue = in.readInt();
            Sequence sequence = new Sequence(in.readLong(), in.readLong(), in.readUnsignedByte(), in.readBoolean());
            return new Item(topicId, queue, sequence, Bytes.readVarlong(in), Batch.read(in));
        }

        private void write(ByteBuf out, BiConsumer<Batch, ByteBuf> batches) {
            out.writeLong(topicId).writeInt(queue);
            out.writeLong(sequence.producerId()).writeLong(sequence.number());
            out.writeByte(sequence.unanswered()).writeBoolean(sequence.resent());
            Bytes.writeVarlong(out, dueMs);
            batches.accept(batch, out);
        }
    }

    /** The batches are slices of {@code in}, and have not been validated. */
    public static Produce read(ByteBuf in) {
        return new Produce(Bytes.readList(in, MAX_ITEMS, Item::read));
    }

    @Override
    public void write(ByteBuf out) {
        write(out, Batch::write);
    }

    @Override
    public ByteBuf encode(ByteBufAllocator allocator) {
        int bytes = Integer.BYTES;
        for (Item item : items) {
            bytes += ITEM_OVERHEAD_BYTES + CompositeBuffers.copiedBytes(item.batch());
        }
        return CompositeBuffers.encode(allocator, bytes, this::write);
    }

    private void write(ByteBuf out, BiConsumer<Batch, ByteBuf> batches) {
        Bytes.writeList(out, items, (item, to) -> item.write(to, batches));
    }
}
