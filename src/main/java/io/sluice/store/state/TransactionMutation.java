package io.sluice.store.state;

import io.netty.buffer.ByteBuf;
import io.sluice.store.format.RecordType;
import io.sluice.wire.Bytes;
import java.util.List;

/** The mutations that concern a transaction. */
public sealed interface TransactionMutation extends Mutation {
    /** Ends it without a message. */
    record RollBack(long id) implements TransactionMutation {
        @Override
        public RecordType type() {
            return RecordType.ROLL_BACK;
        }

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
        @Override
        public RecordType type() {
            return RecordType.CHECKED;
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
