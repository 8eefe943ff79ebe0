package io.sluice.store.state;

import io.netty.buffer.ByteBuf;
import io.sluice.store.format.RecordType;
import io.sluice.wire.Bytes;

/** The mutations that concern recalled messages. */
public sealed interface RecallMutation extends Mutation {
    /** Names a delayed message by what stays the same when its timer is copied forward. */
    record Recall(long dueMs, long topicId, String messageId) implements RecallMutation {
        static Recall read(ByteBuf in) {
            return new Recall(Bytes.readVarlong(in), Bytes.readVarlong(in), Bytes.readText(in));
        }

        @Override
        public RecordType type() {
            return RecordType.RECALL;
        }

        @Override
        public void write(ByteBuf out) {
            Bytes.writeVarlong(out, dueMs);
            Bytes.writeVarlong(out, topicId);
            Bytes.writeText(out, messageId);
        }

        @Override
        public void applyTo(LogState state, Time time) {
            state.recalls().add(this);
        }
    }

    /** No timer that is due before then is left. */
    record Forget(long beforeMs) implements RecallMutation {
        @Override
        public RecordType type() {
            return RecordType.FORGET_RECALLS;
        }

        @Override
        public void write(ByteBuf out) {
            Bytes.writeVarlong(out, beforeMs);
        }

        @Override
        public void applyTo(LogState state, Time time) {
            state.recalls().forgetBefore(beforeMs);
        }
    }
}
