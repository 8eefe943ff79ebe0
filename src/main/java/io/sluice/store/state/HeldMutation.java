package io.sluice.store.state;

import io.netty.buffer.ByteBuf;
import io.sluice.store.format.Held;
import io.sluice.store.format.QueueKey;
import io.sluice.wire.Bytes;
import java.util.List;

/** The mutations that concern held messages. */
public sealed interface HeldMutation extends Mutation {

    /** All messages of a label from one offset up to another, of which {@code count} were still held. */
    record Span(long label, long from, long to, long count, long bytes) {
        public static Span of(Held held) {
            return new Span(held.key().label(), held.key().offset(), held.key().offset() + 1, 1, held.length());
        }

        private static Span read(ByteBuf in) {
            return new Span(
                    Bytes.readVarlong(in),
                    Bytes.readVarlong(in),
                    Bytes.readVarlong(in),
                    Bytes.readVarlong(in),
                    Bytes.readVarlong(in));
        }

        private void write(ByteBuf out) {
            Tables.writeNumbers(out, label, from, to, count, bytes);
        }
    }

    /** Lets held messages expire like any others. */
    record Release(QueueKey queue, List<Span> spans) implements HeldMutation {
        static Release read(ByteBuf in) {
            return new Release(QueueKey.read(in), Bytes.readList(in, Integer.MAX_VALUE, Span::read));
        }

        @Override
        public void write(ByteBuf out) {
            queue.write(out);
            Bytes.writeList(out, spans, Span::write);
        }

        @Override
        public void applyTo(LogState state, Time time) {
            spans.forEach(span -> state.held().release(queue, span));
        }
    }

    /** A release as version 0.1.0 wrote it. */
    record ReleaseListed(QueueKey queue, List<Long> offsets) implements HeldMutation {
        static ReleaseListed read(ByteBuf in) {
            return new ReleaseListed(QueueKey.read(in), Bytes.readList(in, Integer.MAX_VALUE, Bytes::readVarlong));
        }

        @Override
        public void write(ByteBuf out) {
            queue.write(out);
            Bytes.writeList(out, offsets, Tables::writeNumber);
        }

        @Override
        public void applyTo(LogState state, Time time) {
            offsets.forEach(offset -> state.held().releaseListed(queue, offset));
        }
    }

    /** Every message before the position has been released or copied forward. */
    record Forget(long position) implements HeldMutation {
        @Override
        public void write(ByteBuf out) {
            Bytes.writeVarlong(out, position);
        }

        @Override
        public void applyTo(LogState state, Time time) {
            state.held().forgetBefore(position);
        }
    }
}
