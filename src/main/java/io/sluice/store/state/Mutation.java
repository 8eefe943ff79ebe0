package io.sluice.store.state;

import io.netty.buffer.ByteBuf;
import io.sluice.store.format.QueueKey;
import io.sluice.store.format.RecordType;
import io.sluice.wire.Bytes;
import java.util.List;
import java.util.Map;

/** A record that changes the state without adding messages. */
public sealed interface Mutation
        permits Mutation.CommitOffsets,
                Mutation.ChangeLocks,
                Mutation.Trim,
                Mutation.DropTopic,
                Mutation.ForgetTimers,
                ArchiveChange,
                HeldMutation,
                LeaseChange,
                ReaderMutation,
                RecallMutation,
                TransactionMutation {
    /** When a record was written: by the time of day, and by the running time, which is for what expires. */
    record Time(long storeMs, long runningMs) {}

    default RecordType type() {
        return MutationTypes.of(getClass());
    }

    void write(ByteBuf out);

    void applyTo(LogState state, Time time);

    /** With {@code onlyIfAbsent}, it sets where a group starts, and loses a race with anything that it committed. */
    record CommitOffsets(Map<GroupQueue, Long> offsets, boolean onlyIfAbsent) implements Mutation {
        static CommitOffsets read(ByteBuf in) {
            return new CommitOffsets(Tables.read(in, GroupQueue::read, Bytes::readVarlong), in.readBoolean());
        }

        @Override
        public void write(ByteBuf out) {
            Tables.write(out, offsets, GroupQueue::write, Tables::writeNumber);
            out.writeBoolean(onlyIfAbsent);
        }

        @Override
        public void applyTo(LogState state, Time time) {
            offsets.forEach((key, offset) -> state.offsets().put(key, offset, onlyIfAbsent));
            if (!onlyIfAbsent) {
                offsets.keySet().forEach(state.leases()::forget);
            }
        }
    }

    /** Takes, renews or gives up queue locks, as far as the {@link LockTable} allows. */
    record ChangeLocks(List<GroupQueue> queues, String clientId, boolean acquire) implements Mutation {
        static ChangeLocks read(ByteBuf in) {
            return new ChangeLocks(
                    Bytes.readList(in, Integer.MAX_VALUE, GroupQueue::read), Bytes.readText(in), in.readBoolean());
        }

        @Override
        public void write(ByteBuf out) {
            Bytes.writeList(out, queues, GroupQueue::write);
            Bytes.writeText(out, clientId);
            out.writeBoolean(acquire);
        }

        @Override
        public void applyTo(LogState state, Time time) {
            if (acquire) {
                state.locks().makeRoom(queues.size(), clientId, time.runningMs());
                queues.forEach(queue -> state.locks().acquire(queue, clientId, time.runningMs()));
            } else {
                queues.forEach(queue -> state.locks().release(queue, clientId));
            }
        }
    }

    /** Ends the retention of each queue's messages below an offset. */
    record Trim(Map<QueueKey, Long> minOffsets) implements Mutation {
        @Override
        public void write(ByteBuf out) {
            Tables.write(out, minOffsets, QueueKey::write, Tables::writeNumber);
        }

        @Override
        public void applyTo(LogState state, Time time) {
            minOffsets.forEach(state.queues()::trimTo);
        }
    }

    /** Forgets everything about a deleted topic. Its bytes go when their segments do. */
    record DropTopic(long topicId) implements Mutation {
        @Override
        public void write(ByteBuf out) {
            Bytes.writeVarlong(out, topicId);
        }

        @Override
        public void applyTo(LogState state, Time time) {
            state.queues().dropTopic(topicId);
            state.producers().dropTopic(topicId);
            state.offsets().drop(key -> key.queue().topicId() == topicId);
            state.locks().drop(key -> key.queue().topicId() == topicId);
            state.leases().drop(key -> key.queue().topicId() == topicId);
            state.broadcast().drop(reader -> reader.topicId() == topicId);
            state.jumps().drop(reader -> reader.topicId() == topicId);
            state.held().dropTopic(topicId);
            state.transactions().dropTopic(topicId);
            state.recalls().dropTopic(topicId);
            state.archive().dropTopic(topicId);
        }
    }

    /** Says that a segment has no timers left. */
    record ForgetTimers(long segmentBase) implements Mutation {
        @Override
        public void write(ByteBuf out) {
            Bytes.writeVarlong(out, segmentBase);
        }

        @Override
        public void applyTo(LogState state, Time time) {
            state.timers().forget(segmentBase);
        }
    }
}
