package io.sluice.wire.call;

import io.netty.buffer.ByteBuf;
import io.sluice.wire.Body;
import io.sluice.wire.Bytes;
import io.sluice.wire.batch.Batch;

/**
 * Asks a producer about a half message that is still pending. If it knows the outcome, it sends a {@link Decide}.
 *
 * @param number of this check, from 1
 */
public record Check(long id, String group, String topic, int number, Batch batch) implements Body {
    /** The batch is a slice of {@code in}, and its checksum has not been checked. */
    public static Check read(ByteBuf in) {
        return new Check(in.readLong(), Bytes.readText(in), Bytes.readText(in), in.readInt(), Batch.read(in));
    }

    @Override
    public void write(ByteBuf out) {
        Bytes.writeText(out.writeLong(id), group);
        Bytes.writeText(out, topic);
        batch.write(out.writeInt(number));
    }
}
