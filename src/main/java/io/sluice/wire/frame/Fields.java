package io.sluice.wire.frame;

import io.sluice.wire.Bytes;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The named text values in a frame's header. There are about a dozen, so a scan is cheaper than a hash table. */
public final class Fields {
    static final int MAX_COUNT = 256;

    private static final String[] EMPTY = {};

    /** Names at even indexes, each followed by its value. */
    private String[] cells = EMPTY;

    private int size;

    public Fields put(String name, String value) {
        if (size == MAX_COUNT) {
            throw Bytes.malformed("a header has over " + MAX_COUNT + " fields");
        }
        if (2 * size == cells.length) {
            cells = Arrays.copyOf(cells, Math.max(32, 2 * cells.length));
        }
        cells[2 * size] = name;
        cells[2 * size + 1] = value;
        size++;
        return this;
    }

    public Fields put(String name, long value) {
        return put(name, Long.toString(value));
    }

    public @Nullable String find(String name) {
        for (int i = 0; i < size; i++) {
            if (name.equals(name(i))) {
                return value(i);
            }
        }
        return null;
    }

    public int size() {
        return size;
    }

    public String name(int index) {
        return cells[2 * Objects.checkIndex(index, size)];
    }

    public String value(int index) {
        return cells[2 * Objects.checkIndex(index, size) + 1];
    }
}
