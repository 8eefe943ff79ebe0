package io.sluice.wire;

import io.netty.buffer.ByteBuf;
import java.util.List;

/** Acknowledges, fails, extends or releases message leases. It needs no subscription, so it works after a reconnect. */
public record Settlement(String group, long topicId, List<Long> leases, Answer answer) implements Body {
    public static final int MAX_LEASES = 100_000;

    public enum Kind {
        ACK,
        FAIL,
        EXTEND,
        /** Nobody has seen the message, so this was no attempt. */
        GIVE_BACK
    }

    /**
     * What is to happen to each of the messages.
     *
     * @param ms for a failure the wait before its retry, {@link Consumption#GIVE_UP} or {@link #AS_SUBSCRIBED}; for an
     *     extension, or a message that is given back, the time from now until it may go out again
     */
    public record Answer(Kind kind, String error, long ms) {
        public static final long AS_SUBSCRIBED = -2;
        public static final Answer ACK = new Answer(Kind.ACK, "", 0);
        public static final Answer GIVE_BACK = new Answer(Kind.GIVE_BACK, "", 0);

        public Answer {
            if (kind == Kind.EXTEND || kind == Kind.GIVE_BACK) {
                Consumption.checkLease(ms, kind == Kind.EXTEND ? 1 : 0);
            }
        }

        public static Answer fail(String error) {
            return new Answer(Kind.FAIL, error, AS_SUBSCRIBED);
        }

        public static Answer extend(long leaseMs) {
            return new Answer(Kind.EXTEND, "", leaseMs);
        }
    }

    /** The leases in {@code lapsed} had ended before. All the others have been settled. */
    public record Result(List<Long> lapsed) implements Body {
        public static Result read(ByteBuf in) {
            return new Result(readIds(in));
        }

        @Override
        public void write(ByteBuf out) {
            writeIds(lapsed, out);
        }
    }

    public static Settlement read(ByteBuf in) {
        return new Settlement(
                Bytes.readText(in),
                in.readLong(),
                readIds(in),
                new Answer(Kind.valueOf(Bytes.readText(in)), Bytes.readText(in), in.readLong()));
    }

    @Override
    public void write(ByteBuf out) {
        Bytes.writeText(out, group);
        writeIds(leases, out.writeLong(topicId));
        Bytes.writeText(out, answer.kind().name());
        Bytes.writeText(out, answer.error());
        out.writeLong(answer.ms());
    }

    private static List<Long> readIds(ByteBuf in) {
        return Bytes.readList(in, MAX_LEASES, ByteBuf::readLong);
    }

    private static void writeIds(List<Long> leases, ByteBuf out) {
        Bytes.writeList(out, leases, (id, to) -> to.writeLong(id));
    }
}
