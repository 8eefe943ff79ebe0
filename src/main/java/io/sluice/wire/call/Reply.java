package io.sluice.wire.call;

import io.netty.buffer.ByteBuf;
import io.sluice.wire.Body;
import io.sluice.wire.batch.Batch;

/** One message, not compressed as a batch, whose {@link io.sluice.model.RequestProperties} say whom it is for. */
public record Reply(Batch batch) implements Body {
    /** The batch is a slice of {@code in}, and has not been validated. */
    public static Reply read(ByteBuf in) {
        return new Reply(Batch.read(in));
    }

    @Override
    public void write(ByteBuf out) {
        batch.write(out);
    }
}
