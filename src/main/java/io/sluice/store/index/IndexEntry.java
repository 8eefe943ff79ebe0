package io.sluice.store.index;

import java.nio.ByteBuffer;

/**
 * The offset and the log position of one batch.
 *
 * <pre>
 * 0              8          16       20      24            32
 * | first offset | position | length | count | latest time |
 * </pre>
 *
 * @param latestTimeMs the latest store time of this batch and of those before it in its queue and segment, which keeps
 *     the entries sorted by time even if the clock was set back
 */
public record IndexEntry(long firstOffset, long position, int length, int count, long latestTimeMs) {
    static final int SIZE_BYTES = 32;

    static IndexEntry read(ByteBuffer in) {
        return new IndexEntry(in.getLong(), in.getLong(), in.getInt(), in.getInt(), in.getLong());
    }

    void write(ByteBuffer out) {
        out.putLong(firstOffset).putLong(position).putInt(length).putInt(count).putLong(latestTimeMs);
    }

    public long endOffset() {
        return firstOffset + count;
    }
}
