package io.sluice.store.state;

import io.netty.buffer.ByteBuf;
import io.sluice.store.format.Held;
import io.sluice.wire.Bytes;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** The held messages of one label in one queue: how many there are, and which offsets have been released. */
final class HeldTally {
    /**
     * {@code lastPosition} is at or after every copy of the messages, so the range is needed until the log is past it.
     */
    private record Range(long end, long lastPosition) {}

    /** By first offset. No two touch. */
    private final NavigableMap<Long, Range> released = new TreeMap<>();

    private long count;
    private long bytes;
    private long endOffset;

    static HeldTally read(ByteBuf in) {
        HeldTally tally = new HeldTally();
        tally.count = Bytes.readVarlong(in);
        tally.bytes = Bytes.readVarlong(in);
        tally.endOffset = Bytes.readVarlong(in);
        tally.released.putAll(Tables.read(
                in, Bytes::readVarlong, from -> new Range(Bytes.readVarlong(from), Bytes.readVarlong(from))));
        return tally;
    }

    void write(ByteBuf out) {
        Tables.writeNumbers(out, count, bytes, endOffset);
        Tables.write(
                out,
                released,
                Tables::writeNumber,
                (range, to) -> Tables.writeNumbers(to, range.end, range.lastPosition));
    }

    long count() {
        return count;
    }

    long bytes() {
        return bytes;
    }

    int ranges() {
        return released.size();
    }

    /** The first offset from this one on that has not been released. */
    long skipReleased(long offset) {
        Map.Entry<Long, Range> range = released.floorEntry(offset);
        return range == null ? offset : Math.max(offset, range.getValue().end);
    }

    void add(Held held) {
        count++;
        bytes += held.length();
        endOffset = Math.max(endOffset, held.key().offset() + 1);
    }

    void subtract(long messages, long theirBytes) {
        count = Math.max(count - messages, 0);
        bytes = Math.max(bytes - theirBytes, 0);
    }

    void release(HeldMutation.Span span, long lastPosition) {
        Map.Entry<Long, Range> before = released.floorEntry(span.from());
        long first = before != null && before.getValue().end >= span.from() ? before.getKey() : span.from();
        long end = skipReleased(span.to());
        released.subMap(first, end).clear();
        released.put(first, new Range(end, lastPosition));
        subtract(span.count(), span.bytes());
        if (first == 0 && end >= endOffset) {
            subtract(count, bytes); // any that are still counted were lost to damage
        }
    }

    /** Returns whether nothing is left to remember. */
    boolean forgetBefore(long position) {
        released.values().removeIf(range -> range.lastPosition < position);
        return count == 0 && released.isEmpty();
    }
}
