package io.sluice.store.state;

import io.netty.buffer.ByteBuf;
import io.sluice.heap.HeapLimit;
import io.sluice.wire.Bytes;

/** The mutations that concern recalled messages. */
public sealed interface RecallMutation extends Mutation {
    /**
     * Names a delayed message by what stays the same when its timer is copied forward.
     *
     * @param user who recalled it; empty if access was not controlled
     */
    record Recall(long dueMs, long topicId, String messageId, String user) implements RecallMutation {
        public Recall(long dueMs, long topicId, String messageId) {
            this(dueMs, topicId, messageId, "");
        }

        /** Version 0.1.0 wrote no user. */
        static Recall read(ByteBuf in, boolean mayHaveUser) {
            return new Recall(
                    Bytes.readVarlong(in),
                    Bytes.readVarlong(in),
                    Bytes.readText(in),
                    mayHaveUser && in.isReadable() ? Bytes.readText(in) : "");
        }

        public Shares.Claim claim() {
            return new Shares.Claim(user, topicId, HeapLimit.RECALLS.weigh(messageId, user));
        }

        @Override
        public void write(ByteBuf out) {
            Tables.writeNumbers(out, dueMs, topicId);
            Bytes.writeText(out, messageId);
            Bytes.writeText(out, user);
        }

        @Override
        public void applyTo(LogState state, Time time) {
            state.recalls().add(this);
        }
    }

    /** No timer that is due before then is left. */
    record Forget(long beforeMs) implements RecallMutation {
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
