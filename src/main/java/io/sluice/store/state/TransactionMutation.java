package io.sluice.store.state;

import io.netty.buffer.ByteBuf;
import io.sluice.wire.Bytes;
import java.util.List;

/** The mutations that concern a transaction. */
public sealed interface TransactionMutation extends Mutation {
    /** Ends it without a message. */
    record RollBack(long id) implements TransactionMutation {
        @Override
        public void write(ByteBuf out) {
            out.writeLong(id);
        }

        @Override
        public void applyTo(LogState state, Time time) {
            state.transactions().end(id, TransactionTable.Outcome.ROLLED_BACK);
        }
    }

    /** Counts a question to a producer about each. */
    record Checked(List<Long> ids) implements TransactionMutation {
        static Checked read(ByteBuf in) {
            return new Checked(Bytes.readList(in, Integer.MAX_VALUE, ByteBuf::readLong));
        }

        @Override
        public void write(ByteBuf out) {
            Bytes.writeList(out, ids, (id, to) -> to.writeLong(id));
        }

        @Override
        public void applyTo(LogState state, Time time) {
            ids.forEach(id -> state.transactions().noteCheck(id, time.storeMs()));
        }
    }
}
