package io.sluice.wire.call;

import io.netty.buffer.ByteBuf;
import io.sluice.wire.Body;
import io.sluice.wire.Bytes;
import io.sluice.wire.Consumption;
import java.util.List;

/**
 * Stores a group's progress. Positions under a token that is no longer current are refused, with {@code NOT_OWNER},
 * and the others are stored all the same.
 */
public record Commit(int subscription, List<Position> positions) implements Body {
    /**
     * Progress in one queue.
     *
     * @param offset the lowest that has not been acknowledged
     * @param release gives the queue back, in answer to a {@link Revoke}
     */
    public record Position(int queue, long token, long offset, boolean release) {
        private static Position read(ByteBuf in) {
            return new Position(in.readInt(), in.readLong(), in.readLong(), in.readBoolean());
        }

        private void write(ByteBuf out) {
            out.writeInt(queue).writeLong(token).writeLong(offset).writeBoolean(release);
        }
    }

    public static Commit read(ByteBuf in) {
        return new Commit(in.readInt(), Bytes.readList(in, Consumption.RETRY_QUEUE + 1, Position::read));
    }

    @Override
    public void write(ByteBuf out) {
        Bytes.writeList(out.writeInt(subscription), positions, Position::write);
    }
}
