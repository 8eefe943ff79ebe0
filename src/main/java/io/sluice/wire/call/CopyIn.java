package io.sluice.wire.call;

import io.netty.buffer.ByteBuf;
import io.sluice.wire.Body;
import io.sluice.wire.Bytes;
import io.sluice.wire.batch.Batch;
import org.jspecify.annotations.Nullable;

/**
 * Stores messages from another broker under the offsets that they had there. It is refused with {@code OUT_OF_SEQUENCE}
 * unless the queue ends where the sender thinks, so neither a retry nor a second sender can store them twice.
 *
 * @param end the queue's next offset
 * @param offset of the batch's first message: {@code end} or later
 * @param batch null makes an empty queue begin at {@code offset}
 */
public record CopyIn(
        long topicId,
        int queue,
        long end,
        long offset,
        @Nullable Batch batch) implements Body {
    /** Leaves a queue room to go on. */
    private static final long MAX_OFFSET = 1L << 60;

    public CopyIn {
        if (end < 0 || offset < end || offset > MAX_OFFSET) {
            throw Bytes.malformed(
                    "the offset %s is not from the queue's end, %s, to %s".formatted(offset, end, MAX_OFFSET));
        }
    }

    /** The batch is a slice of {@code in}, and has not been validated. */
    public static CopyIn read(ByteBuf in) {
        return new CopyIn(
                in.readLong(), in.readInt(), in.readLong(), in.readLong(), in.readBoolean() ? Batch.read(in) : null);
    }

    @Override
    public void write(ByteBuf out) {
        out.writeLong(topicId).writeInt(queue).writeLong(end).writeLong(offset).writeBoolean(batch != null);
        if (batch != null) {
            batch.write(out);
        }
    }
}
