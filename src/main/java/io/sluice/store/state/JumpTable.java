package io.sluice.store.state;

import io.netty.buffer.ByteBuf;
import io.sluice.wire.Bytes;
import java.util.Collections;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/**
 * Where readers' offsets have moved other than by reading: past messages that they never got, or by a reset. There is
 * at most one entry for each offset that a reader may have. Any thread may read it.
 */
public final class JumpTable {
    /**
     * What has happened to one reader in one queue.
     *
     * @param skipped how many messages it never got
     * @param skippedTo the offset after the last range of those
     * @param skippedAtMs when the count last rose; 0 if that is not known
     * @param resetAtMs 0 if it has never been reset
     */
    public record Jumps(long skipped, long skippedTo, long skippedAtMs, long resetAtMs) {
        static final Jumps NONE = new Jumps(0, 0, 0, 0);

        /** None counts twice, however many members find the gap. */
        public Jumps plusSkip(long from, long to, long timeMs) {
            return to <= Math.max(from, skippedTo)
                    ? this
                    : new Jumps(skipped + to - Math.max(from, skippedTo), to, timeMs, resetAtMs);
        }
    }

    /** One reader in one queue. */
    public record Key(Reader reader, int queue) {
        @Override
        public boolean equals(Object other) {
            return other instanceof Key key && queue == key.queue && reader.equals(key.reader);
        }

        @Override
        public int hashCode() {
            return reader.in(queue).hashCode() + reader.member().hashCode();
        }
    }

    private final Map<Key, Jumps> jumps = new ConcurrentHashMap<>();
    private volatile long droppedThrough;

    JumpTable() {}

    public Jumps of(Reader reader, int queue) {
        return jumps.getOrDefault(new Key(reader, queue), Jumps.NONE);
    }

    public Map<Key, Jumps> all() {
        return Collections.unmodifiableMap(jumps);
    }

    /** The catalog's index up to which deleted subscriptions have lost their offsets. */
    public long droppedThrough() {
        return droppedThrough;
    }

    void skip(Reader reader, int queue, long from, long to, long timeMs) {
        if (from == to) {
            jumps.putIfAbsent(new Key(reader, queue), new Jumps(0, to, 0, 0));
        } else {
            jumps.put(new Key(reader, queue), of(reader, queue).plusSkip(from, to, timeMs));
        }
    }

    void passOver(Reader reader, int queue, long count, long timeMs) {
        Jumps was = of(reader, queue);
        jumps.put(new Key(reader, queue), new Jumps(was.skipped + count, was.skippedTo, timeMs, was.resetAtMs));
    }

    /** Each reset gets a later time than the last, whatever the clock does, because the time also names it. */
    void reset(Reader reader, int queue, long timeMs) {
        Jumps was = of(reader, queue);
        jumps.put(
                new Key(reader, queue),
                new Jumps(was.skipped, was.skippedTo, was.skippedAtMs, Math.max(timeMs, was.resetAtMs + 1)));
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
                (each, to) -> Tables.writeNumbers(to, each.skipped, each.skippedTo, each.skippedAtMs, each.resetAtMs));
    }

    /** Snapshot format 5 has no time of the last skip. */
    void read(ByteBuf in, int format) {
        droppedThrough = Bytes.readVarlong(in);
        jumps.putAll(Tables.read(
                in,
                from -> new Key(Reader.read(from), Bytes.readCount(from)),
                from -> new Jumps(
                        Bytes.readVarlong(from),
                        Bytes.readVarlong(from),
                        format > 5 ? Bytes.readVarlong(from) : 0,
                        Bytes.readVarlong(from))));
    }
}
