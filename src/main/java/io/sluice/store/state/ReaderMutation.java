package io.sluice.store.state;

import io.netty.buffer.ByteBuf;
import io.sluice.store.format.QueueKey;
import io.sluice.wire.Bytes;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** The mutations that concern a {@link Reader}. */
public sealed interface ReaderMutation extends Mutation {
    /** As {@link Mutation.CommitOffsets}, for a broadcast member. With no offsets it says that the name is in use. */
    record CommitNamed(Reader member, Map<Integer, Long> offsets, boolean onlyIfAbsent) implements ReaderMutation {
        static CommitNamed read(ByteBuf in) {
            return new CommitNamed(Reader.read(in), Tables.readOffsets(in), in.readBoolean());
        }

        @Override
        public void write(ByteBuf out) {
            member.write(out);
            Tables.writeOffsets(offsets, out);
            out.writeBoolean(onlyIfAbsent);
        }

        @Override
        public void applyTo(LogState state, Time time) {
            state.broadcast().put(member, offsets, onlyIfAbsent, time.runningMs());
        }
    }

    /** Forgets broadcast members, except any that has used its offsets since {@code usedBeforeMs}. */
    record Expire(List<Reader> members, long usedBeforeMs) implements ReaderMutation {
        static Expire read(ByteBuf in) {
            return new Expire(Bytes.readList(in, Integer.MAX_VALUE, Reader::read), Bytes.readVarlong(in));
        }

        @Override
        public void write(ByteBuf out) {
            Bytes.writeList(out, members, Reader::write);
            Bytes.writeVarlong(out, usedBeforeMs);
        }

        @Override
        public void applyTo(LogState state, Time time) {
            Set<Reader> unused = members.stream()
                    .filter(member -> state.broadcast().usedAtMs(member) < usedBeforeMs)
                    .collect(Collectors.toSet());
            unused.forEach(state.broadcast()::drop);
            state.jumps().drop(unused::contains);
        }
    }

    /**
     * Counts a range of messages that expired before they were read, or are damaged. An empty range says from where
     * they count for a reader that has no offset yet.
     */
    record Skip(Reader reader, int queue, long from, long to) implements ReaderMutation {
        static Skip read(ByteBuf in) {
            return new Skip(Reader.read(in), Bytes.readCount(in), Bytes.readVarlong(in), Bytes.readVarlong(in));
        }

        @Override
        public void write(ByteBuf out) {
            reader.write(out);
            Tables.writeNumbers(out, queue, from, to);
        }

        @Override
        public void applyTo(LogState state, Time time) {
            state.jumps().skip(reader, queue, from, to, time.storeMs());
        }
    }

    /** Counts messages that a reader will never get, and that are not one range of offsets. */
    record PassOver(Reader reader, int queue, long count) implements ReaderMutation {
        static PassOver read(ByteBuf in) {
            return new PassOver(Reader.read(in), Bytes.readCount(in), Bytes.readVarlong(in));
        }

        @Override
        public void write(ByteBuf out) {
            reader.write(out);
            Tables.writeNumbers(out, queue, count);
        }

        @Override
        public void applyTo(LogState state, Time time) {
            state.jumps().passOver(reader, queue, count, time.storeMs());
        }
    }

    /** Sets offsets on an operator's request. */
    record Reset(Reader reader, Map<Integer, Long> offsets) implements ReaderMutation {
        static Reset read(ByteBuf in) {
            return new Reset(Reader.read(in), Tables.readOffsets(in));
        }

        @Override
        public void write(ByteBuf out) {
            reader.write(out);
            Tables.writeOffsets(offsets, out);
        }

        @Override
        public void applyTo(LogState state, Time time) {
            if (reader.isGroup()) {
                offsets.forEach((queue, offset) -> state.offsets().put(reader.in(queue), offset, false));
                offsets.keySet().forEach(queue -> state.leases().forget(reader.in(queue)));
                state.broadcast().membersOf(reader.groupId(), reader.topicId()).stream()
                        .filter(Reader::isFilter)
                        .forEach(filter -> state.broadcast().put(filter, offsets, false, time.runningMs()));
            } else {
                state.broadcast().put(reader, offsets, false, time.runningMs());
            }
            offsets.keySet().forEach(queue -> state.jumps().reset(reader, queue, time.storeMs()));
        }
    }

    /**
     * Forgets the offsets and locks of deleted groups and subscriptions.
     *
     * @param subscriptions each as its group's reader
     * @param queues that only those groups could read, and that are never used again
     * @param index the catalog's, up to which this covers all deletions
     */
    record Drop(List<Long> groups, List<Reader> subscriptions, List<QueueKey> queues, long index)
            implements ReaderMutation {
        static Drop read(ByteBuf in) {
            return new Drop(
                    Bytes.readList(in, Integer.MAX_VALUE, Bytes::readVarlong),
                    Bytes.readList(in, Integer.MAX_VALUE, Reader::read),
                    Bytes.readList(in, Integer.MAX_VALUE, QueueKey::read),
                    Bytes.readVarlong(in));
        }

        @Override
        public void write(ByteBuf out) {
            Bytes.writeList(out, groups, Tables::writeNumber);
            Bytes.writeList(out, subscriptions, Reader::write);
            Bytes.writeList(out, queues, QueueKey::write);
            Bytes.writeVarlong(out, index);
        }

        @Override
        public void applyTo(LogState state, Time time) {
            Set<Long> whole = Set.copyOf(groups);
            Set<Reader> partial = Set.copyOf(subscriptions);
            Predicate<Reader> gone = reader -> whole.contains(reader.groupId())
                    || partial.contains(Reader.group(reader.groupId(), reader.topicId()));
            Predicate<GroupQueue> keyGone =
                    key -> gone.test(Reader.group(key.groupId(), key.queue().topicId()));
            state.offsets().drop(keyGone);
            state.locks().drop(keyGone);
            state.leases().drop(keyGone);
            state.broadcast().drop(gone);
            state.jumps().drop(gone);
            state.jumps().noteDropped(index);
            queues.forEach(state.queues()::drop);
        }
    }
}
