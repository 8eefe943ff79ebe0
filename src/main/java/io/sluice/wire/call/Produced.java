package io.sluice.wire.call;

import io.netty.buffer.ByteBuf;
import io.sluice.model.SendFailure;
import io.sluice.wire.Body;
import io.sluice.wire.Bytes;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What became of each batch of a {@link Produce}, in the same order. */
public record Produced(List<Result> results) implements Body {
    private static final int STORED = 0;
    private static final int NOT_STORED = 1;
    private static final int UNKNOWN = 2;

    /**
     * The outcome of this attempt alone: an earlier attempt that went unanswered may still have stored the batch.
     *
     * @param firstOffset of the batch's first message, if there is no failure
     */
    public record Result(long firstOffset, @Nullable SendFailure failure) {
        public static Result stored(long firstOffset) {
            return new Result(firstOffset, null);
        }

        public static Result failed(SendFailure failure) {
            return new Result(-1, failure);
        }

        private static Result read(ByteBuf in) {
            int status = in.readByte();
            if (status == STORED) {
                return stored(in.readLong());
            }
            SendFailure.Outcome outcome =
                    status == NOT_STORED ? SendFailure.Outcome.NOT_STORED : SendFailure.Outcome.UNKNOWN;
            return failed(new SendFailure(outcome, Call.readErrorCode(in), Bytes.readText(in)));
        }

        private void write(ByteBuf out) {
            if (failure == null) {
                out.writeByte(STORED).writeLong(firstOffset);
            } else {
                out.writeByte(failure.outcome() == SendFailure.Outcome.NOT_STORED ? NOT_STORED : UNKNOWN);
                Bytes.writeVarlong(out, failure.code().number());
                Bytes.writeText(out, failure.reason());
            }
        }
    }

    public static Produced read(ByteBuf in) {
        return new Produced(Bytes.readList(in, Produce.MAX_ITEMS, Result::read));
    }

    @Override
    public void write(ByteBuf out) {
        Bytes.writeList(out, results, Result::write);
    }
}
