package io.sluice.wire.call;

import io.netty.buffer.ByteBuf;
import io.sluice.wire.Body;
import io.sluice.wire.Bytes;
import io.sluice.wire.batch.Batch;

/**
 * Begins a transaction by storing its half message. Sending it again to the same broker changes nothing.
 *
 * @param id random, and above 0
 * @param group of the producers that can be asked for the outcome
 * @param dueMs as in a {@link Produce.Item}
 */
public record Prepare(long id, String group, long topicId, int queue, long dueMs, Batch batch) implements Body {
    /** The batch is a slice of {@code in}, and has not been validated. */
    public static Prepare read(ByteBuf in) {
        return new Prepare(
                in.readLong(), Bytes.readText(in), in.readLong(), in.readInt(), in.readLong(), Batch.read(in));
    }

    @Override
    public void write(ByteBuf out) {
        Bytes.writeText(out.writeLong(id), group);
        batch.write(out.writeLong(topicId).writeInt(queue).writeLong(dueMs));
    }
}
