package io.sluice.store.state;

import io.netty.buffer.ByteBuf;
import io.sluice.wire.Bytes;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** How a map is stored: a varint count, and then each key and its value. */
final class Tables {
    private Tables() {}

    /** Only a key that is not known yet takes room, so a full table still takes changes to those that are. */
    static <K> boolean fits(Set<K> keys, Set<K> known, int room) {
        return keys.size() <= room
                || keys.stream().filter(key -> !known.contains(key)).count() <= Math.max(0, room);
    }

    static <K, V> void write(ByteBuf out, Map<K, V> table, BiConsumer<K, ByteBuf> keys, BiConsumer<V, ByteBuf> values) {
        Bytes.writeVarlong(out, table.size());
        table.forEach((key, value) -> {
            keys.accept(key, out);
            values.accept(value, out);
        });
    }

    static <K, V> Map<K, V> read(ByteBuf in, Function<ByteBuf, K> keys, Function<ByteBuf, V> values) {
        Map<K, V> table = new LinkedHashMap<>();
        readInto(table, in, keys, values);
        return table;
    }

    /** For a table that the heap may not have room for twice. */
    static <K, V> void readInto(Map<K, V> table, ByteBuf in, Function<ByteBuf, K> keys, Function<ByteBuf, V> values) {
        for (int left = Bytes.readLength(in); left > 0; left--) {
            table.put(keys.apply(in), values.apply(in));
        }
    }

    static void writeNumber(long number, ByteBuf out) {
        Bytes.writeVarlong(out, number);
    }

    static void writeNumbers(ByteBuf out, long... numbers) {
        for (long number : numbers) {
            Bytes.writeVarlong(out, number);
        }
    }

    /** Offsets by queue. */
    static void writeOffsets(Map<Integer, Long> offsets, ByteBuf out) {
        write(out, offsets, (queue, to) -> writeNumber(queue, to), Tables::writeNumber);
    }

    static Map<Integer, Long> readOffsets(ByteBuf in) {
        return read(in, Bytes::readCount, Bytes::readVarlong);
    }
}
