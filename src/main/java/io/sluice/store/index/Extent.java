package io.sluice.store.index;

import java.nio.ByteBuffer;

/**
 * Where a record lies.
 *
 * <pre>
 * 0          8        12
 * | position | length |
 * </pre>
 */
public record Extent(long position, int length) {
    static final int SIZE_BYTES = 12;

    static Extent read(ByteBuffer in) {
        return new Extent(in.getLong(), in.getInt());
    }

    void write(ByteBuffer out) {
        out.putLong(position).putInt(length);
    }
}
