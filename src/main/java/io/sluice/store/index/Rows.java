package io.sluice.store.index;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** A sorted list whose items may have to be read from the disk. */
public record Rows<T>(int size, Reader<T> reader) {
    /** Fetches one item. */
    public interface Reader<T> {
        T read(int index) throws IOException;
    }

    public static <T> Rows<T> none() {
        return new Rows<>(0, index -> {
            throw new IndexOutOfBoundsException(index);
        });
    }

    public T get(int index) throws IOException {
        return reader.read(index);
    }

    /** The index of the first item that passes, or the size if none does. All items after it must pass too. */
    public int first(Predicate<T> test) throws IOException {
        int low = 0;
        int high = size;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (test.test(get(middle))) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return low;
    }

    public List<T> toList() throws IOException {
        List<T> all = new ArrayList<>(size);
        for (int i = 0; i < size; i++) {
            all.add(get(i));
        }
        return all;
    }

    Rows<T> part(int from, int count) {
        return new Rows<>(count, index -> get(from + index));
    }
}
