package io.sluice.store.state;

import io.netty.buffer.ByteBuf;
import io.sluice.heap.HeapLimit;
import io.sluice.wire.Bytes;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.LongStream;

/**
 * Where readers' offsets have moved other than by reading: past expired messages, or by a reset. Any thread may read
 * it.
 */
public final class JumpTable {
    /** Beyond this, only queues that have an entry are followed. */
    private static final int MAX_ENTRIES = HeapLimit.OFFSETS.ceiling();

    /**
     * What has happened to one reader in one queue.
     *
     * @param skipped how many messages expired before it had read them
     * @param skippedTo the offset after the last of those
     * @param resetAtMs 0 if it has never been reset
     */
    public record Jumps(long skipped, long skippedTo, long resetAtMs) {
        static final Jumps NONE = new Jumps(0, 0, 0);

        /** None counts twice, however many members find the gap. */
        public Jumps plusSkip(long from, long to) {
            return to <= Math.max(from, skippedTo)
                    ? this
                    : new Jumps(skipped + to - Math.max(from, skippedTo), to, resetAtMs);
        }
    }

    private record Key(Reader reader, int queue) {}

    private final Map<Key, Jumps> jumps = new ConcurrentHashMap<>();
    private volatile long droppedThrough;

    JumpTable() {}

    public Jumps of(Reader reader, int queue) {
        return jumps.getOrDefault(new Key(reader, queue), Jumps.NONE);
    }

    /** The catalog's index up to which deleted subscriptions have lost their offsets. */
    public long droppedThrough() {
        return droppedThrough;
    }

    void skip(Reader reader, int queue, long from, long to) {
        put(new Key(reader, queue), of(reader, queue).plusSkip(from, to));
    }

    /** Each reset gets a later time than the last, whatever the clock does, because the time also names it. */
    void reset(Reader reader, int queue, long timeMs) {
        Jumps was = of(reader, queue);
        put(new Key(reader, queue), new Jumps(was.skipped(), was.skippedTo(), Math.max(timeMs, was.resetAtMs() + 1)));
    }

    void drop(Predicate<Reader> gone) {
        jumps.keySet().removeIf(key -> gone.test(key.reader()));
    }

    void noteDropped(long index) {
        droppedThrough = Math.max(index, droppedThrough());
    }

    void write(ByteBuf out) {
        Bytes.writeVarlong(out, droppedThrough);
        Tables.write(
                out,
                jumps,
                (key, to) -> {
                    key.reader().write(to);
                    Bytes.writeVarlong(to, key.queue());
                },
                (each, to) -> LongStream.of(each.skipped(), each.skippedTo(), each.resetAtMs())
                        .forEach(number -> Bytes.writeVarlong(to, number)));
    }

    void read(ByteBuf in) {
        droppedThrough = Bytes.readVarlong(in);
        jumps.putAll(Tables.read(
                in,
                from -> new Key(Reader.read(from), Bytes.readCount(from)),
                from -> new Jumps(Bytes.readVarlong(from), Bytes.readVarlong(from), Bytes.readVarlong(from))));
    }

    private void put(Key key, Jumps value) {
        if (jumps.size() < MAX_ENTRIES || jumps.containsKey(key)) {
            jumps.put(key, value);
        }
    }
}
